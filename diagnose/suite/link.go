package suite

import (
	"context"
	"strings"

	"mcpdesk/runtime/client"
)

// Server is how a run reaches the server under test.
type Server struct {
	// Open sets its own time limit. It is called again after the server has died,
	// so that the remaining steps and the clean-up still run.
	Open func(context.Context, client.Options) (*client.Session, error)
	// Hide masks secrets in what is reported.
	Hide func(string) string
	// OfSteps has one for each of the suite's StepServers.
	OfSteps []Server
}

// link is a run's connection to one server.
type link struct {
	server            Server
	session           *client.Session
	isSessionBorrowed bool // from the caller, who closes it
	tools             toolbox
}

func linksTo(server Server) []*link {
	links := []*link{{server: server}}
	for _, other := range server.OfSteps {
		links = append(links, &link{server: other})
	}
	return links
}

// connect opens a session if there is none. From here on questions are declined, until a step has an answer.
func (r *runner) connect(ctx context.Context) (err error) {
	r.answer.Store(&client.Answer{Action: "decline"})
	if r.session != nil {
		return nil
	}
	elicit := func(context.Context, client.Question) client.Answer { return *r.answer.Load() }
	r.session, err = r.server.Open(ctx, client.Options{Listen: true, Elicit: elicit})
	if err != nil {
		return err
	}
	if r.link == r.links[0] || r.report.Server == "" {
		r.report.Server = strings.TrimSpace(r.session.Name + " " + r.session.Version)
	}
	return nil
}

func (l *link) disconnect() {
	if l.session != nil && !l.isSessionBorrowed {
		l.session.Close()
		l.session = nil
	}
}

func (r *runner) disconnectAll() {
	for _, each := range r.links {
		each.disconnect()
	}
}
