package catalog

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/app/catalog/bundle"
	"mcpdesk/app/catalog/paste"
	"mcpdesk/app/catalog/recipe"
	"mcpdesk/app/catalog/registry"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// Source is where a server is to come from.
type Source struct {
	// Text is a registry's name, an install link, or the path of a bundle.
	Text string
	// Kind picks one of a row's ways, such as "npm" or "remote". SHA256 is what a bundle's file must have.
	Kind, SHA256 string
	// Progress may be nil.
	Progress func(doing string)
}

// Offer is a server that can be installed once it has its values. Nothing of it has been run.
type Offer struct {
	// Name is the one that it gets, unless the user gives another. Origin says what it is, and where it is from.
	Name, Origin string
	Needs        []recipe.Need
	// Remarks are what the user should know before they agree.
	Remarks []string
	// Missing says what to install, if the program that starts the server was not found.
	Missing string

	recipe recipe.Recipe
	// bundle is nil for any other server. unpack puts its files in their place.
	bundle *bundle.Bundle
	unpack func() error
}

// IsBundlePath reports whether Find takes the text for a bundle's file.
func IsBundlePath(text string) bool {
	return slices.Contains([]string{".mcpb", ".dxt"}, strings.ToLower(filepath.Ext(strings.TrimSpace(text))))
}

// Find works out what a source offers. For a registry's bundle it downloads that.
func (s Service) Find(ctx context.Context, source Source) (offer Offer, err error) {
	text := strings.TrimSpace(source.Text)
	isBundle := IsBundlePath(text)
	switch {
	case text == "":
		err = usage.Errorf("name the server to install: `mcpdesk search WORDS` finds one")
	case paste.IsLink(text):
		offer, err = offerOfLink(text)
	case strings.Contains(text, "://"):
		err = usage.Errorf("that is no install link: download a bundle first, or add a server's own URL with `mcpdesk register --url`")
	case isBundle:
		offer, err = s.offerOfBundle(s.Home.TypedPath(text), source.SHA256, registry.Release{})
	default:
		offer, err = s.offerOfRow(ctx, text, source)
	}
	if err == nil && source.SHA256 != "" && !isBundle {
		err = usage.Errorf("a SHA-256 is for a bundle's file alone")
	}
	if err != nil {
		return Offer{}, err
	}
	form := &recipe.Form{}
	entry, err := offer.recipe(form)
	offer.Needs = form.Needs
	host := s.Home.NewShell(ctx).Host
	offer.Missing = remarkOnMissing(host, installedProgram(host, entry.Command))
	return offer, err
}

func offerOfLink(link string) (Offer, error) {
	entries, err := paste.Read(link)
	if err != nil {
		return Offer{}, usage.Wrap(err)
	}
	if len(entries) > 1 {
		return Offer{}, usage.Errorf("the link has %d servers: add them with `mcpdesk register --snippet`", len(entries))
	}
	entry := entries[0]
	return Offer{Name: entry.Name, Origin: "an install link, which anybody can make", recipe: func(form *recipe.Form) (ideconfig.Entry, error) {
		values := map[string]string{}
		for _, blank := range entry.Blanks() {
			values[blank.Name] = form.Ask(recipe.NeedOf(blank))
		}
		return entry.WithValues(values), nil
	}}, nil
}

func (s Service) offerOfRow(ctx context.Context, name string, source Source) (Offer, error) {
	row, remark, err := s.findRow(ctx, name, source.Progress)
	if err != nil {
		return Offer{}, err
	}
	way, err := s.chooseWay(ctx, row, strings.ToLower(strings.TrimSpace(source.Kind)))
	if err != nil {
		return Offer{}, fmt.Errorf("%s cannot be installed, as %w%s", row.Server.Name, err, seeWebsite(row))
	}
	offer := Offer{recipe: way.Recipe}
	if way.Kind == registry.KindBundle {
		if offer, err = s.offerOfDownload(ctx, row, way, source.Progress); err != nil {
			return Offer{}, err
		}
	}
	publisher, own, _ := strings.Cut(row.Server.Name, "/")
	offer.Name = paste.ShortName(append(strings.Split(publisher, "."), own)...)
	offer.Origin = fmt.Sprintf("%.200s %.50s in the registry, which does not vet its servers", oneLine(row.Server.Name), oneLine(row.Server.Version))
	if row.Status() == registry.Deprecated {
		offer.Remarks = append(offer.Remarks, strings.TrimSpace(fmt.Sprintf("Its publisher has deprecated it. %.200s", oneLine(row.Meta.Official.StatusMessage))))
	}
	if remark != "" {
		offer.Remarks = append(offer.Remarks, remark)
	}
	return offer, nil
}

func seeWebsite(row registry.Row) string {
	if website := listingOf(row).Website; website != "" {
		return ". Its own instructions may help: " + website
	}
	return ""
}

// findRow asks the registry itself where it can, as the row may have been withdrawn since the copy was made.
func (s Service) findRow(ctx context.Context, name string, progress func(string)) (_ registry.Row, remark string, _ error) {
	source, err := s.registry()
	if err != nil {
		return registry.Row{}, "", err
	}
	if strings.Contains(name, "/") {
		if row, found := source.Latest(ctx, name); found {
			return row, "", nil
		}
	}
	local, state, err := s.open(ctx, Refreshing{Progress: progress})
	if err != nil {
		return registry.Row{}, "", err
	}
	defer local.Close()
	rows := local.Named(name)
	switch {
	case len(rows) == 0:
		missing := fmt.Sprintf("the registry has no server named %q: see `mcpdesk search WORDS --refresh`.", name)
		return registry.Row{}, "", errors.New(plaintext.Sentences(missing, state.Remark))
	case len(rows) > 1:
		examples := rows[0].Server.Name + " and " + rows[1].Server.Name
		return registry.Row{}, "", usage.Errorf("%d servers are named %q, such as %s: give the whole name", len(rows), name, examples)
	case !strings.Contains(name, "/"):
		if row, found := source.Latest(ctx, rows[0].Server.Name); found {
			return row, "", nil
		}
	}
	return rows[0], state.Remark, nil
}

// chooseWay takes the first way whose program is installed, or else the first of all.
func (s Service) chooseWay(ctx context.Context, row registry.Row, kind string) (registry.Way, error) {
	if err := row.Fault(); err != nil {
		return registry.Way{}, err
	}
	ways := slices.DeleteFunc(row.Ways(), func(way registry.Way) bool { return kind != "" && way.Kind != kind })
	if len(ways) == 0 {
		return registry.Way{}, fmt.Errorf("it is not offered as %.30s, but as %s", kind, strings.Join(listingOf(row).Kinds, ", "))
	}
	fault := ways[0].Fault
	if ways = slices.DeleteFunc(ways, func(way registry.Way) bool { return way.Fault != nil }); len(ways) == 0 {
		return registry.Way{}, fault
	}
	host := s.Home.NewShell(ctx).Host
	at := slices.IndexFunc(ways, func(way registry.Way) bool {
		return way.Kind != registry.KindRemote && (way.Program() == "" || isInstalled(host, installedProgram(host, way.Program())))
	})
	return ways[max(at, 0)], nil
}
