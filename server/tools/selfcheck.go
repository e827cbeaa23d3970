package tools

import (
	"context"
	"fmt"
	"strings"

	"mcpdesk/assets"
)

// Health is the server's answer to "are you there, and which one are you?".
type Health struct {
	OK       bool   `json:"ok"`
	Service  string `json:"service"`
	Version  string `json:"version"`
	Tools    int    `json:"tools"`
	StoreID  string `json:"store_id"`
	AuthMode string `json:"auth_mode"`
	Error    string `json:"error,omitempty"`
}

// Health reports whether the server can reach its store.
func (s *Service) Health(ctx context.Context) Health {
	health := Health{OK: true, Service: assets.ServerName, Version: assets.Version, Tools: s.ToolCount(), StoreID: s.store.ID(), AuthMode: "off"}
	if err := s.store.Ping(ctx); err != nil {
		health.OK, health.Error = false, s.refusalOf(ctx, "health", err).Error()
	}
	return health
}

// SmokeTest is the result of trying the tools from inside the server.
type SmokeTest struct {
	OK    bool        `json:"ok"`
	Steps []SmokeStep `json:"steps"`
}

// SmokeStep is one line of a SmokeTest.
type SmokeStep struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// SmokeTest reads the catalogue and each of the desk's schemas. It writes nothing and reveals no data.
func (s *Service) SmokeTest(ctx context.Context) SmokeTest {
	test := SmokeTest{OK: true}
	step := func(name string, run func() (string, error)) {
		detail, err := guarded(run)
		if err != nil {
			test.OK, detail = false, s.refusalOf(ctx, name, err).Error()
		}
		test.Steps = append(test.Steps, SmokeStep{Name: name, OK: err == nil, Detail: detail})
	}
	step("store", func() (string, error) { return "Store " + s.store.ID() + " answers.", s.store.Ping(ctx) })
	step("get_schema tickets", func() (string, error) {
		detail, err := s.schemaNamed("tickets")
		if err != nil {
			return "", err
		}
		return "Filters: " + strings.Join(detail.Filters, ", ") + ".", nil
	})
	for _, schema := range []string{"tickets", "customers", "assets"} {
		step("run_query "+schema, func() (string, error) {
			result, err := s.runQuery(ctx, runQueryArgs{Schema: schema})
			return fmt.Sprintf("The first page has %d rows.", result.Count), err
		})
	}
	return test
}
