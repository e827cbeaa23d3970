package prompts_test

import (
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
)

func TestOwnPromptsAreNumberedInTurnAndOnlyTheyCanBeDeleted(t *testing.T) {
	user := apptest.NewUser(t)
	for _, want := range []string{"u1", "u2"} {
		saved, err := user.Prompts.Save(assets.Prompt{Title: " Café \n list ", Text: "List them."})
		user.Check(err)
		if saved.ID != want || saved.Title != "Café list" {
			t.Errorf("got %+v, want the id %s", saved, want)
		}
	}
	user.Check(user.Prompts.Delete(" U1 "))
	all, err := user.Prompts.All()
	user.Check(err)
	if len(all) != len(assets.Prompts())+1 || all[len(all)-1].ID != "u2" {
		t.Errorf("got %+v", all)
	}
	if err := user.Prompts.Delete("1"); !usage.Is(err) {
		t.Errorf("deleting a canned prompt gave %v", err)
	}
}
