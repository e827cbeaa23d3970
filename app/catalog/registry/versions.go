package registry

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// Newest picks the row that speaks for a package: one that is not withdrawn, if there is one, with the highest version.
// The release is zero unless that is newer than the installed one. A stable version is never followed by a preview.
func Newest(rows []Row, installed Release) (best Row, newer Release) {
	standing := func(row Row) int { return -slices.Index([]string{Deprecated, Deleted}, row.Status()) }
	best = slices.MaxFunc(rows, func(a, b Row) int { return standing(a) - standing(b) })
	highest := installed
	for _, row := range rows {
		for _, release := range row.Releases() {
			isCandidate := row.Status() != Deleted && release.Key() == installed.Key() && release.IsPinned()
			isRisk := isPreview(release.Version) && !isPreview(installed.Version)
			if isCandidate && !isRisk && isNewer(release.Version, highest.Version) {
				best, newer, highest = row, release, release
			}
		}
	}
	return best, newer
}

var versionParts = regexp.MustCompile(`^v?(\d+(?:\.\d+)*)(.*)$`)

func isPreview(version string) bool {
	parts := versionParts.FindStringSubmatch(version)
	return parts != nil && parts[2] != "" && !strings.HasPrefix(parts[2], "+") && !strings.HasPrefix(parts[2], ".post")
}

// isNewer is false where either is no version number. Python's and calendar versions are no semantic ones, so numbers come first.
func isNewer(version, than string) bool {
	first, second := versionParts.FindStringSubmatch(version), versionParts.FindStringSubmatch(than)
	if first == nil || second == nil {
		return false
	}
	if order := slices.Compare(numbersOf(first[1]), numbersOf(second[1])); order != 0 {
		return order > 0
	}
	if isPreview(version) != isPreview(than) {
		return isPreview(than)
	}
	asPreview := func(rest string) string {
		return "v0.0.0-0" + strings.TrimSuffix("."+strings.TrimLeft(rest, "-."), ".")
	}
	return semver.Compare(asPreview(first[2]), asPreview(second[2])) > 0
}

func numbersOf(dotted string) (numbers []int) {
	for part := range strings.SplitSeq(dotted, ".") {
		number, _ := strconv.Atoi(part) // one that is too long is the highest
		numbers = append(numbers, number)
	}
	for len(numbers) > 0 && numbers[len(numbers)-1] == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	return numbers
}
