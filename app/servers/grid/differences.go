package grid

import (
	"slices"

	"mcpdesk/ideconfig"
)

// variant is one of the ways in which a server's entries have it.
type variant struct {
	meaning ideconfig.Meaning
	count   int
}

// differencesAmong says for each entry in which parts it differs from most of the others. Where no way is the commonest, all differ.
func differencesAmong(host ideconfig.Host, entries []ideconfig.Entry) [][]string {
	var variants []*variant
	variantOf := make([]*variant, len(entries))
	for i, entry := range entries {
		if !entry.HasTarget() {
			continue
		}
		meaning := host.MeaningOf(entry)
		at := slices.IndexFunc(variants, func(known *variant) bool { return len(known.meaning.Differences(meaning)) == 0 })
		if at < 0 {
			at = len(variants)
			variants = append(variants, &variant{meaning: meaning})
		}
		variantOf[i] = variants[at]
		variantOf[i].count++
	}
	differences := make([][]string, len(entries))
	if len(variants) < 2 {
		return differences
	}
	slices.SortStableFunc(variants, func(a, b *variant) int { return b.count - a.count })
	commonest, second := variants[0], variants[1]
	for i, own := range variantOf {
		if own != nil && own != commonest {
			differences[i] = own.meaning.Differences(commonest.meaning)
		} else if own == commonest && commonest.count == second.count {
			differences[i] = own.meaning.Differences(second.meaning)
		}
	}
	return differences
}
