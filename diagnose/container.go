package diagnose

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// ContainerSetup is the container, and how it should be.
type ContainerSetup struct {
	runner.Container
	Now       runner.ContainerStatus
	Port      int
	Variables map[string]string
}

var (
	restartContainer = Repair{Label: "Restart container", Container: true}
	buildImage       = Repair{Label: "Build the image", Image: true}
)

// checkContainerSite checks the engine, and as much as the probe and the entries need of it.
func (r *run) checkContainerSite(ctx context.Context, entries []ideconfig.Entry) {
	s := r.siteAt(Container)
	subject := func(id, title string) about { return about{id: id, title: title, server: s.name()} }
	engine := subject("engine", "Container engine")
	if r.Container == nil {
		r.report(engine, skip("No container is in use."))
		return
	}
	now := r.Container.Now.Engine
	if now.Err() != nil {
		r.report(engine, fail("engine-"+string(now.State), now.Problem, now.Next))
		s.httpDown, s.stdioDown = true, true
		return
	}
	r.report(engine, pass("%s %s, at %s.", now.Name, now.Version, now.Host))

	check := r.checkContainer(r.Probed == Container || s.isCalledBy(entries))
	s.httpDown = check.Status == Fail
	r.report(subject("container", "Container"), check)
	if slices.ContainsFunc(entries, func(e ideconfig.Entry) bool { return s.Owns(e) && s.URLOf(e) == "" && !e.Disabled }) {
		check := r.timed(ctx, r.checkImage)
		s.stdioDown = check.Status == Fail
		r.report(subject("image", "Container image"), check)
	}
}

func (r *run) checkContainer(needed bool) Check {
	switch c, now := r.Container, r.Container.Now; {
	case !now.Alive() && !needed:
		return skip("It is not running, and no entry needs it.")
	case now.NameTaken:
		return fail(causeNameTaken, "The name "+c.Name+" belongs to a container that is not ours.", "Choose another with `mcpdesk config container-name NAME`.")
	case !now.Alive() && r.Native.Alive() && r.Native.Port == c.Port:
		return fail(probe.PortClosed, fmt.Sprintf("The container is stopped, and the native server, which has other tickets, holds port %d.", c.Port),
			"Start the container, and agree to swap them.")
	case !now.Alive():
		return fail(probe.PortClosed, "The container "+c.Name+" is stopped. "+now.Problem, "Start the container.").mendedBy(Repair{Label: "Start container", Container: true})
	case !now.Running:
		return fail(probe.NoAnswer, "The container is running, but does not answer well: "+now.Problem+".", "Restart it, and see `mcpdesk logs --container`.").mendedBy(restartContainer)
	case now.Version != assets.Version:
		return fail(causeStaleServer, fmt.Sprintf("The container runs version %s; this app is %s.", now.Version, assets.Version), "Restart it, which rebuilds its image and keeps its tickets.").
			mendedBy(restartContainer)
	case !now.NotOwner:
		return fail(causeStaleServer, "The container does not ask for a credential, so other accounts on this machine can reach its tickets.",
			"Restart it. Its tickets stay.").mendedBy(restartContainer)
	case now.Lacks(c.Variables):
		return warn(causeStaleServer, "The container was made with another key, auth mode, admin login or list of origins than the settings now have.", "Restart it. Its tickets stay.").
			mendedBy(restartContainer)
	default:
		return pass("%s is running on port %d.", c.Name, now.Port)
	}
}

func (r *run) checkImage(ctx context.Context) Check {
	switch has, err := r.Container.HasImage(ctx); {
	case err != nil:
		return fail("engine-"+string(runner.EngineUnusable), err.Error()+".", "Check the engine, and the image's name in Settings.")
	case !has:
		return fail(causeImageMissing, "The engine has no image "+r.Container.Image+".", "Build it, or start the container once.").mendedBy(buildImage)
	}
	return pass("The engine has %s.", r.Container.Image)
}
