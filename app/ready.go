package app

import (
	"cmp"
	"context"
	"path/filepath"

	"mcpdesk/diagnose"
)

// Readiness is how things stand after GetReady.
type Readiness struct {
	OK      bool   `json:"ok"`
	URL     string `json:"url"`
	StoreID string `json:"store_id"`
	// Backup is the store as it was. For the container, it is a name in its volume.
	Backup string `json:"backup"`
	// Leftovers are the gates and limits that could turn a call away.
	Leftovers []string        `json:"leftovers"`
	Diagnosis diagnose.Report `json:"diagnosis"`
}

// GetReady is for the minutes before a talk. After asking, it starts the server, which backs its store up and puts the
// seed tickets back, lists what is left of gates and limits, and diagnoses. It acts on the container if that is probed, and never on a remote host.
func (a *App) GetReady(ctx context.Context, consent func(question string) bool, diagnosis Diagnosis) (ready Readiness, err error) {
	s, err := a.observe(ctx)
	if err != nil {
		return ready, err
	}
	contained := s.probed == diagnose.Container
	whose := map[bool]string{true: "the container's", false: "this machine's"}[contained]
	if !consent("This backs up " + whose + " store, and puts the three seed tickets in place of all others. Users, keys and settings stay. Go ahead?") {
		return ready, cmp.Or(ctx.Err(), ErrDeclined)
	}
	status := s.container.Status
	if !contained {
		status, err = a.Start(ctx, 0)
	} else if !status.Alive() {
		s.container, err = a.StartContainer(ctx, ContainerStart{Progress: diagnosis.OnWait})
		status = s.container.Status
	}
	if err != nil {
		return ready, err
	}
	ready.URL, ready.StoreID = status.URL, status.StoreID
	operator, err := a.Operate(ctx, Access{URL: status.URL}, consent)
	if err == nil {
		ready.Backup, err = operator.Reset(ctx)
	}
	if err != nil {
		return ready, err
	}
	if !contained {
		ready.Backup = filepath.Join(a.home, ready.Backup)
	}
	settings, err := operator.Settings(ctx)
	if ready.Leftovers = settings.Obstacles(); err != nil { // as when run_query itself is switched off
		ready.Leftovers = []string{err.Error()}
	}
	ready.Diagnosis, err = a.Diagnose(ctx, diagnosis)
	ready.OK = ready.Diagnosis.OK
	return ready, err
}
