package toolbook

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// mostViews bounds a file whose server gets other arguments at each start.
const mostViews = 100

// digests has the digest of each tool's definition, by the tool's name.
type digests map[string]string

// view is a server as one kind of client gets it from one launch. Each has its own accepted tools, because a server
// may rightly offer others for other arguments, or to a client that can do more.
type view struct {
	Editor       string   `json:"editor"`
	Capabilities []string `json:"capabilities"`
	Launch       string   `json:"launch"`
	// Variables is empty if they are not known.
	Variables string `json:"variables,omitempty"`
	// OnlyOurs says that MCP Desk's own client alone has had this list, and has had no other.
	OnlyOurs bool `json:"only_ours,omitempty"`
	// Since is when the Current tools were first listed.
	Since    time.Time `json:"since"`
	Accepted digests   `json:"accepted"`
	Current  digests   `json:"current"`
}

// viewOf has no tools yet.
func viewOf(listing Listing) *view {
	made := &view{
		Editor:       listing.Editor,
		Capabilities: slices.Compact(slices.Sorted(slices.Values(listing.Capabilities))),
		Launch:       digestOf(encode(listing.Launch)),
		Current:      digests{},
		OnlyOurs:     listing.ByUs && len(listing.Capabilities) > 0,
	}
	if listing.Variables != nil {
		made.Variables = digestOf(encode(listing.Variables))
	}
	return made
}

func (v *view) hasClientOf(other *view) bool {
	return v.Editor == other.Editor && slices.Equal(v.Capabilities, other.Capabilities)
}

func (v *view) hasServerOf(other *view) bool {
	variablesDiffer := v.Variables != other.Variables && v.Variables != "" && other.Variables != ""
	return v.Launch == other.Launch && !variablesDiffer
}

// onlyAddsTo reports whether the view has the other's tools, and any further ones only because our client can do more.
func (v *view) onlyAddsTo(other *view) bool {
	if !v.OnlyOurs || other.OnlyOurs || v.Editor != other.Editor || !v.hasServerOf(other) || len(other.Current) == 0 {
		return false
	}
	for name, digest := range other.Current {
		if v.Current[name] != digest {
			return false
		}
	}
	return true
}

// changedTools are the names of those that are not as they were accepted.
func (v *view) changedTools() []string {
	all := maps.Clone(v.Accepted)
	maps.Copy(all, v.Current)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return v.Accepted[name] == v.Current[name] })
}

// set takes an empty digest for a tool that is absent.
func (d digests) set(name, digest string) {
	if digest == "" {
		delete(d, name)
	} else {
		d[name] = digest
	}
}

// liveViews has the last launch of each kind of client. The others only wait for their launch to come back, as another project's does.
func (p *page) liveViews() (live []*view) {
	for _, each := range p.Views {
		if !slices.ContainsFunc(live, each.hasClientOf) {
			live = append(live, each)
		}
	}
	return live
}

// see leaves the page as it is if the listing is no news.
func (p *page) see(listing Listing, listed map[string]listedTool) *view {
	seen := viewOf(listing)
	for name, tool := range listed {
		seen.Current[name] = tool.digest
		if _, isKnown := p.Definitions[tool.digest]; !isKnown {
			p.Definitions[tool.digest] = tool.masked(listing.Hide)
		}
	}
	p.put(seen)
	if listing.Trusted {
		for _, each := range p.Views {
			if each.Launch == seen.Launch {
				each.Accepted = maps.Clone(each.Current)
			}
		}
	}
	return seen
}

// put gives the view its accepted tools, and its place on the page.
func (p *page) put(seen *view) {
	earlier := &view{}
	if at := slices.IndexFunc(p.Views, func(v *view) bool { return v.hasClientOf(seen) && v.Launch == seen.Launch }); at >= 0 {
		earlier = p.Views[at]
	}
	if maps.Equal(earlier.Current, seen.Current) && slices.Contains(p.liveViews(), earlier) {
		earlier.Variables = cmp.Or(seen.Variables, earlier.Variables)
		earlier.OnlyOurs = earlier.OnlyOurs && seen.OnlyOurs
		return
	}
	seen.OnlyOurs = seen.OnlyOurs && len(earlier.Current) == 0 // a list that has changed is the newest word on the server
	p.Views = slices.DeleteFunc(p.Views, func(v *view) bool { return v == earlier })
	seen.Since = time.Now().UTC()
	seen.Accepted = earlier.Accepted
	if len(earlier.Accepted) == 0 && len(earlier.Current) == 0 { // a server that had no tools had not started properly
		seen.Accepted = p.baselineFor(seen)
	}
	for _, name := range seen.changedTools() {
		if slices.Contains(p.Approved[name], seen.Current[name]) {
			seen.Accepted.set(name, seen.Current[name])
		}
	}
	p.shareReversals(earlier, seen)
	p.Views = slices.Insert(p.Views[:min(len(p.Views), mostViews-1)], 0, seen)
}

// shareReversals takes a change that has gone back out of the other views that had the very same change.
// A change that this view never saw stays, as a server may show it to one client only.
func (p *page) shareReversals(earlier, seen *view) {
	for _, other := range p.Views {
		if !other.hasServerOf(seen) || earlier.Current == nil {
			continue
		}
		for _, name := range other.changedTools() {
			if other.Current[name] == earlier.Current[name] && other.Accepted[name] == seen.Current[name] {
				other.Current.set(name, seen.Current[name])
			}
		}
	}
}

func (p *page) accept() {
	approved := map[string][]string{}
	for _, each := range p.liveViews() {
		for _, name := range each.changedTools() {
			if !slices.Contains(approved[name], each.Current[name]) {
				approved[name] = append(approved[name], each.Current[name])
			}
		}
		each.Accepted = maps.Clone(each.Current)
	}
	maps.Copy(p.Approved, approved)
}
