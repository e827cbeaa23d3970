package cli

import (
	"math"
	"os"
	"slices"
	"strconv"
	"unicode/utf8"

	"golang.org/x/term"
)

const columnGap = 2

// width is how many characters fit on a line: COLUMNS, or else the terminal's. A pipe or a file has no limit.
func (t *terminal) width() int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if file, isFile := t.out.(*os.File); isFile {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return math.MaxInt
}

// splitToFit cuts a table into tables that are no wider than width. Each has the first column, and at least one other.
func splitToFit(rows [][]string, width int) (parts [][][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for start := 1; start < len(widths); {
		end, used := start+1, widths[0]+columnGap+widths[start]
		for ; end < len(widths) && used+columnGap+widths[end] <= width; end++ {
			used += columnGap + widths[end]
		}
		part := make([][]string, len(rows))
		for i, row := range rows {
			part[i] = slices.Concat(row[:1], row[start:end])
		}
		parts, start = append(parts, part), end
	}
	if parts == nil {
		return [][][]string{rows}
	}
	return parts
}
