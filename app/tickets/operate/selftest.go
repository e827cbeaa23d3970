package operate

import (
	"context"
	"errors"

	"mcpdesk/app/checklist"
	"mcpdesk/runtime/ticketapi"
)

// SelfTest proves admin access: it adds a user and a key, sees each work, removes it, and sees it refused.
func (s *Server) SelfTest(ctx context.Context) (checklist.Report, error) {
	if err := s.confirmWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	uncancelled := context.WithoutCancel(ctx) // what is added must be removed
	name := "self-test-" + randomSuffix(6)
	wasAdded := s.testUser(uncancelled, name, &report)
	if wasAdded {
		s.testKey(uncancelled, name, &report)
	}
	return report.Conclude(ctx, "The self-test", "The self-test passed: you are an admin of "+s.Name+".")
}

func (s *Server) testUser(ctx context.Context, name string, report *checklist.Report) (wasAdded bool) {
	user, err := s.AddUser(ctx, name, "", []string{"read"})
	report.Record("Add a user", err, "%s was added.", name)
	if err != nil {
		return false
	}
	login := ticketapi.Credential{User: name, Password: user.Password}
	report.Record("Sign in as the user", s.checkAccepted(ctx, login), "The login works.")

	err = s.DeleteUser(ctx, name)
	report.Record("Delete the user", err, "%s was deleted.", name)
	if err == nil {
		report.Record("The user is gone", s.checkRefused(ctx, login), "The login is refused.")
	}
	return true
}

func (s *Server) testKey(ctx context.Context, label string, report *checklist.Report) {
	days := 0.01
	key, err := s.IssueKey(ctx, label, []string{"read"}, &days)
	report.Record("Issue a key", err, "%s was issued.", key.ID)
	if err != nil {
		return
	}
	credential := ticketapi.Credential{Key: key.Key}
	report.Record("Call with the key", s.checkAccepted(ctx, credential), "The key works.")

	err = s.RevokeKey(ctx, key.ID)
	report.Record("Revoke the key", err, "%s was revoked.", key.ID)
	if err == nil {
		report.Record("The key is gone", s.checkRefused(ctx, credential), "The key is refused.")
	}
}

func (s *Server) checkAccepted(ctx context.Context, credential ticketapi.Credential) error {
	identity, err := s.describeAs(ctx, credential)
	if err != nil {
		return err
	}
	if !identity.Authenticated {
		return errors.New("the server refuses it: " + identity.Problem)
	}
	return nil
}

func (s *Server) checkRefused(ctx context.Context, credential ticketapi.Credential) error {
	identity, err := s.describeAs(ctx, credential)
	if err != nil {
		return err
	}
	if identity.Authenticated {
		return errors.New("the server still accepts it")
	}
	return nil
}

func (s *Server) describeAs(ctx context.Context, credential ticketapi.Credential) (ticketapi.Identity, error) {
	other := &Server{Target: credential.On(s.Target)}
	return other.Describe(ctx)
}
