package operate

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-resty/resty/v2"
)

type resetResult struct {
	OK                  bool
	Backup, Error, Next string
}

// Reset puts the seed tickets in place of all others. It returns the name of the backup, which is beside the store.
func (s *Server) Reset(ctx context.Context) (backup string, _ error) {
	if s.URL == "" {
		return "", ErrNoHTTP
	}
	if err := s.confirmWrite(); err != nil {
		return "", err
	}
	caller := resty.New().
		SetRedirectPolicy(resty.NoRedirectPolicy()).
		SetResponseBodyLimit(1 << 20).
		SetDisableWarn(true).
		SetCloseConnection(true)
	response, err := caller.R().SetContext(ctx).SetHeaders(s.Target.Headers).Post(s.URL + "/admin/api/reset")
	if err != nil {
		return "", err
	}
	var result resetResult
	if err := json.Unmarshal(response.Body(), &result); err != nil {
		return "", fmt.Errorf("the server cannot reset its tickets (HTTP %d): restart it, since it may be an older version",
			response.StatusCode())
	}
	if !result.OK {
		return "", fmt.Errorf("nothing was reset: %s", strings.TrimSpace(result.Error+" "+result.Next))
	}
	return result.Backup, nil
}
