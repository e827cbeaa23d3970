package diagnose

import (
	"bytes"
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Standing is what is known of the set-up without launching or calling any entry.
type Standing struct {
	Host    ideconfig.Host
	Places  []Ours // the local one first
	Configs []ideconfig.Config
	// AuthOn and RefusedKeys, as KeyDigest gives them, are about the local server.
	AuthOn      bool
	RefusedKeys []string
	// SpareKey is for a repair that needs the app to have a new key.
	SpareKey string
}

// Drift lists our entries that have stopped being right. It launches and calls nothing.
func Drift(now Standing) (found []Check) {
	r := &run{Request: Request{Host: now.Host, Ours: now.Places[0]}}
	for _, ours := range now.Places {
		r.sites = append(r.sites, &site{Ours: ours})
	}
	add := func(check *Check, file ideconfig.File, server string) {
		if check != nil {
			check.ID, check.Title, check.Editor, check.File, check.Server = "drift", "Entry is out of date", file.Editor.ID, file.Path, server
			found = append(found, withoutPersonalPaths(now.Host, *check))
		}
	}
	for _, config := range now.Configs {
		if config.Err != nil || config.Rejected != nil {
			if check := fileFault(config); check.Cause != causeUnreadable && mentions(config.File, r.Ours.Stdio.Name) {
				add(&check, config.File, "")
			}
			continue
		}
		if slices.ContainsFunc(config.Misplaced, func(entry ideconfig.Entry) bool { return r.siteOf(entry.Name).Owns(entry) }) {
			add(new(wrongRoot(config)), config.File, "")
		}
		for _, entry := range config.Entries {
			switch ours := r.siteOf(entry.Name); {
			case entry.Disabled || entry.IsPart:
			case ours.Owns(entry):
				add(cmp.Or(r.checkSpelling(entry), r.checkProgram(entry), ours.checkAddress(entry), now.checkKey(ours.Ours, entry)), entry.File, entry.Name)
			default:
				add(r.checkProgram(entry), entry.File, entry.Name)
			}
		}
	}
	return found
}

func mentions(file ideconfig.File, name string) bool {
	data, _ := os.ReadFile(file.Path) // it has just been read
	return bytes.Contains(data, []byte(name))
}

func (o Ours) checkAddress(entry ideconfig.Entry) *Check {
	called, err := url.Parse(o.URLOf(entry))
	current, _ := url.Parse(o.HTTP.URL) // we wrote it
	if err != nil || called.Host == "" || current.Host == "" || called.Port() == current.Port() && (!o.Place.IsRemote() || called.Host == current.Host) {
		return nil
	}
	return new(fail(probe.PortClosed, subjectOf(entry)+" calls "+redact.Text(called.String())+", but the server's address is now "+o.HTTP.URL+".", "Point the entry there.").
		mendedBy(rewrite("Use the current address", entry, o.Like(entry))))
}

// BearerKey is the key in an entry's own header, or is empty.
func BearerKey(entry ideconfig.Entry) string {
	for name, value := range entry.Headers {
		if key, isBearer := strings.CutPrefix(value, "Bearer "); isBearer && strings.EqualFold(name, authorization) {
			return key
		}
	}
	return ""
}

func (s Standing) checkKey(ours Ours, entry ideconfig.Entry) *Check {
	sent, repair := BearerKey(entry), Repair{Label: "Use the app's key"}
	var fault string
	refused := func(key string) bool { return ours.Place == Local && slices.Contains(s.RefusedKeys, KeyDigest(key)) }
	switch {
	case refused(sent) || entry.Command != "" && len(entry.Env) == 0 && refused(ours.Key):
		fault = "presents a key that has been revoked or has expired"
	case ours.holdsOurKey(entry) && sent != ours.Key:
		fault = "holds a key that the app has since replaced"
	case ours.lacksKey(entry):
		return ours.keyMissing(entry, s.SpareKey)
	case ours.Place == Local && s.AuthOn && ours.Key != "" && entry.Command == "" && len(entry.Headers) == 0:
		fault = "sends no key, and auth is now on"
	default:
		return nil
	}
	ours.FormerKeys = slices.Concat(ours.FormerKeys, []string{KeyDigest(sent)})
	if refused(ours.Key) {
		repair.Label, repair.RefusedKey, repair.Key, ours.Key = "Give the app a new key", ours.Key, s.SpareKey, s.SpareKey
	}
	repair.Entries = []Rewrite{{entry.File, ours.Like(entry)}}
	return new(fail(probe.Unauthorized, subjectOf(entry)+" "+fault+".", "Give it a valid key.").mendedBy(repair))
}
