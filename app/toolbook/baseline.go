package toolbook

import (
	"maps"
	"slices"
)

// baselineFor is what a new view's tools are compared with: what was accepted for the same launch, or else for
// the launch that this one replaces. With neither, its own first list is trusted.
func (p *page) baselineFor(seen *view) digests {
	sources := slices.DeleteFunc(slices.Clone(p.Views), func(other *view) bool {
		return len(other.Accepted) == 0 || !other.hasServerOf(seen)
	})
	if len(sources) == 0 {
		sources = slices.DeleteFunc(p.liveViews(), func(other *view) bool {
			return other.Editor != seen.Editor || !other.Accepted.sharesAName(seen.Current) // with none, it is another server
		})
	}
	for _, source := range sources {
		if slices.Equal(source.Capabilities, seen.Capabilities) {
			return maps.Clone(source.Accepted)
		}
	}
	return baselineAcrossCapabilities(seen, sources)
}

// baselineAcrossCapabilities allows for a server that offers more tools to a client that can do more.
func baselineAcrossCapabilities(seen *view, sources []*view) digests {
	baseline := maps.Clone(seen.Current)
	for name := range seen.Current {
		wouldHaveAccepted := func(source *view) bool { return source.canDoAllOf(seen) || source.Current[name] != "" }
		if slices.ContainsFunc(sources, wouldHaveAccepted) {
			delete(baseline, name) // it is new, unless a source has it below
		}
	}
	for _, source := range slices.Backward(sources) { // backwards, so that the latest wins
		for name, digest := range source.Accepted {
			if seen.Current[name] != "" || seen.canDoAllOf(source) {
				baseline[name] = digest
			}
		}
	}
	return baseline
}

func (v *view) canDoAllOf(other *view) bool {
	return !slices.ContainsFunc(other.Capabilities, func(name string) bool { return !slices.Contains(v.Capabilities, name) })
}

func (d digests) sharesAName(other digests) bool {
	for name := range d {
		if other[name] != "" {
			return true
		}
	}
	return false
}
