// Package ready gets the ticket server ready in the minutes before a talk.
package ready

import (
	"cmp"
	"context"

	"mcpdesk/app/doctor"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/runtime/ticketapi"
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

// Service gets ready.
type Service struct {
	Setups    tickets.SetupReader
	Native    tickets.Native
	Container tickets.Container
	Operators tickets.Operators
	Doctor    doctor.Service
}

// GetReady asks first. Then it starts the server, which backs its store up and puts the seed tickets back,
// lists what is left of gates and limits, and diagnoses. It acts on the container if that is probed, and never on a remote host.
func (s Service) GetReady(ctx context.Context, consent func(question string) bool, diagnosis doctor.Diagnosis) (Readiness, error) {
	setup, err := s.Setups.Read(ctx)
	if err != nil {
		return Readiness{}, err
	}
	inContainer := setup.Probe.Place == ticket.Container
	if !consent(question(inContainer)) {
		return Readiness{}, cmp.Or(ctx.Err(), usage.ErrDeclined)
	}
	status, err := s.start(ctx, setup, diagnosis.OnWait)
	if err != nil {
		return Readiness{}, err
	}
	readiness := Readiness{URL: status.URL, StoreID: status.StoreID}
	operator, err := s.Operators.Open(ctx, tickets.Access{URL: status.URL}, consent)
	if err != nil {
		return readiness, err
	}
	readiness.Backup, err = operator.Reset(ctx)
	if err != nil {
		return readiness, err
	}
	if !inContainer {
		readiness.Backup = s.Setups.Home.Path(readiness.Backup)
	}
	readiness.Leftovers = leftovers(ctx, operator)
	readiness.Diagnosis, err = s.Doctor.Diagnose(ctx, diagnosis)
	readiness.OK = readiness.Diagnosis.OK
	return readiness, err
}

func question(inContainer bool) string {
	whose := "this machine's"
	if inContainer {
		whose = "the container's"
	}
	return "This backs up " + whose + " store, and puts the three seed tickets in place of all others. Users, keys and settings stay. Go ahead?"
}

func (s Service) start(ctx context.Context, setup tickets.Setup, progress func(doing string)) (ticketapi.Status, error) {
	if setup.Probe.Place != ticket.Container {
		return s.Native.Start(ctx, 0)
	}
	if setup.Container.Alive() {
		return setup.Container.Status, nil
	}
	started, err := s.Container.Start(ctx, tickets.ContainerStart{Progress: progress})
	return started.Status, err
}

func leftovers(ctx context.Context, operator *tickets.Operator) []string {
	settings, err := operator.Settings(ctx)
	if err != nil { // as when run_query itself is switched off
		return []string{err.Error()}
	}
	return settings.Obstacles()
}
