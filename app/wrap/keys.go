package wrap

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcpdesk/app/keyring"
	"mcpdesk/app/traffic"
	"mcpdesk/ideconfig"
)

// WithKeys is a launch with the entry's keys in place of their stand-ins. It puts them into header too, which may be nil.
// If the keyring withholds them, the server must not be started. The record then says why.
func (s Service) WithKeys(ctx context.Context, options Options, launch traffic.Recording, header http.Header) (traffic.Recording, error) {
	if options.Keys == "" {
		return launch, nil
	}
	launch.Server = options.Server
	asked := serverOf(launch)
	asked.Env, asked.Headers = ideconfig.ParseEnvironment(launch.Env), map[string]string{}
	for name, values := range header {
		asked.Headers[name] = strings.Join(values, ", ")
	}
	keys, err := s.Keyring.HandOver(options.Keys, asked, keyring.ThisStarter(ctx))
	if err != nil {
		err = fmt.Errorf("%s was not started: %w", options.Server, err)
		recorder, _ := s.standBetween(ctx, options, launch)
		recorder.Close(traffic.Exit{Status: 1, Error: err.Error()})
		return launch, err
	}

	fillIn := func(texts ...string) []string { return ideconfig.Server{Args: texts}.WithKeys(keys).Args }
	launch.Command, launch.Env, launch.URL = fillIn(launch.Command...), fillIn(launch.Env...), fillIn(launch.URL)[0]
	for name, values := range header {
		header[name] = fillIn(values...)
	}
	launch.Secrets = slices.AppendSeq(launch.Secrets, maps.Values(keys))
	return launch, nil
}
