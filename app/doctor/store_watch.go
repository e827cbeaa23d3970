package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// StoreWatch notices when chat starts, or stops, reaching another store than the app does.
type StoreWatch struct {
	Doctor Service
	// Tell gets the finding when that starts, and nil when it stops.
	Tell func(*diagnose.Check)

	// signs are the things that decide which store chat reaches, as they were when last compared.
	signs   string
	isSplit bool
}

// Observe diagnoses, asking nothing, whenever the answer could have changed.
func (w *StoreWatch) Observe(ctx context.Context, setup tickets.Setup, configs []ideconfig.Config) {
	entries := setup.OurEntriesIn(configs)
	signs := w.signsOf(setup, entries)
	if signs == w.signs {
		return
	}
	w.signs = signs

	var split *diagnose.Check
	if setup.Settings.WarnSplitStore && slices.ContainsFunc(entries, setup.Registrations.Local().Owns) {
		split = w.findSplit(ctx)
	}
	if isSplit := split != nil; isSplit != w.isSplit {
		w.isSplit = isSplit
		w.Tell(split)
	}
}

func (w *StoreWatch) signsOf(setup tickets.Setup, entries []ideconfig.Entry) string {
	_, storeErr := os.Stat(w.Doctor.Home.StorePath())
	signs := []any{setup.Settings.WarnSplitStore, setup.Probe.AsEditor.URL, setup.Native.StoreID, setup.Container.StoreID, storeErr == nil}
	for _, entry := range entries {
		signs = append(signs, entry.File.Path, entry.Server)
	}
	return fmt.Sprintln(signs...)
}

func (w *StoreWatch) findSplit(ctx context.Context) *diagnose.Check {
	report, _ := w.Doctor.Diagnose(ctx, Diagnosis{Timeout: 2 * time.Second, Unattended: true}) // with an error there is no finding
	for _, check := range report.Checks {
		if check.Cause == ticket.SplitStore {
			return &check
		}
	}
	return nil
}
