package cost

import (
	"context"
	"slices"
	"sync"

	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// mostAtOnce keeps a crowd of servers from making each other miss the time limit.
const mostAtOnce = 8

// launch lists the items' tools afresh. Entries that are the same share one launch.
func (s Service) launch(ctx context.Context, items []*item) {
	turns := make(chan struct{}, mostAtOnce)
	var running sync.WaitGroup
	for _, group := range groupByLaunch(items) {
		running.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			tools, err := listTools(ctx, group[0].target)
			for _, each := range group {
				each.take(tools, err)
			}
		})
	}
	running.Wait()
}

func groupByLaunch(items []*item) (groups [][]*item) {
	for _, each := range items {
		at := slices.IndexFunc(groups, func(group []*item) bool {
			first := group[0]
			return first.entry.Name == each.entry.Name && first.entry.Cwd == each.entry.Cwd &&
				first.target.Listing().IsSameLaunch(each.target.Listing())
		})
		if at < 0 {
			groups = append(groups, []*item{each})
		} else {
			groups[at] = append(groups[at], each)
		}
	}
	return groups
}

func listTools(ctx context.Context, target workbench.Target) ([]client.Tool, error) {
	session, err := target.Open(ctx, workbench.Callbacks{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Tools, nil
}

func (i *item) take(tools []client.Tool, launchErr error) {
	i.isKnown = launchErr == nil
	i.isFresh = launchErr == nil
	if launchErr != nil {
		i.reason = launchErr.Error()
		return
	}
	i.tools, _ = i.target.Remember(tools) // the figures stand even if they cannot be stored
}
