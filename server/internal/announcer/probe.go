package announcer

import (
	"context"
	"sync"
	"time"

	"mcpdesk/server/internal/settings"
)

// probeLife is how long a finding stands, so that a page which reads every two seconds does not connect each time.
const probeLife = 5 * time.Second

// Prober finds out whether a broker accepts a connection with the saved login. It asks the broker itself, since the
// process that publishes may be another, or there may be none. The zero value is ready to use.
type Prober struct {
	mu      sync.Mutex
	config  settings.MQTT
	at      time.Time
	finding error
}

// Recent is Probe, unless the same settings were probed a moment ago.
func (p *Prober) Recent(ctx context.Context, config settings.MQTT) error {
	p.mu.Lock()
	isRecent := config == p.config && time.Since(p.at) < probeLife
	finding := p.finding
	p.mu.Unlock()
	if isRecent {
		return finding
	}
	return p.Probe(ctx, config)
}

// Probe connects and disconnects, and returns why it could not.
func (p *Prober) Probe(ctx context.Context, config settings.MQTT) error {
	broker, err := connect(context.WithoutCancel(ctx), config) // a caller who leaves says nothing about the broker
	if err == nil {
		broker.close()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.config, p.at, p.finding = config, time.Now(), err
	return err
}
