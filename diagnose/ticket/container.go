package ticket

import (
	"context"
	"fmt"
	"slices"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/container"
	"mcpdesk/runtime/wire"
)

// ContainerSetup is the container, and how it should be.
type ContainerSetup struct {
	container.Server
	Now       container.Status
	Port      int
	Variables map[string]string
}

// checkContainerSite checks the engine, and as much as the probe and the entries need of it.
func (d *diagnosis) checkContainerSite(ctx context.Context, entries []ideconfig.Entry) {
	s := d.siteAt(Container)
	subject := func(id, title string) diagnose.Subject {
		return diagnose.Subject{ID: id, Title: title, Server: s.name()}
	}
	engine := subject("engine", "Container engine")
	if d.Container == nil {
		d.Report(engine, diagnose.Skipped("No container is in use."))
		return
	}
	now := d.Container.Now.Engine
	if now.Err() != nil {
		d.Report(engine, diagnose.Failed("engine-"+string(now.State), now.Problem, now.Next))
		s.httpDown, s.stdioDown = true, true
		return
	}
	d.Report(engine, diagnose.Passed("%s %s, at %s.", now.Name, now.Version, now.Host))

	check := d.checkContainer(d.Probed == Container || s.isCalledBy(entries))
	s.httpDown = check.Status == diagnose.Fail
	d.Report(subject("container", "Container"), check)
	runsImage := func(entry ideconfig.Entry) bool { return s.Owns(entry) && s.URLOf(entry) == "" && !entry.Disabled }
	if slices.ContainsFunc(entries, runsImage) {
		check := d.Timed(ctx, d.checkImage)
		s.stdioDown = check.Status == diagnose.Fail
		d.Report(subject("image", "Container image"), check)
	}
}

func (d *diagnosis) checkContainer(isNeeded bool) diagnose.Check {
	wanted, now := d.Container, d.Container.Now
	switch {
	case !now.Alive() && !isNeeded:
		return diagnose.Skipped("It is not running, and no entry needs it.")
	case now.NameTaken:
		detail := "The name " + wanted.Name + " belongs to a container that is not ours."
		return diagnose.Failed(causeNameTaken, detail, "Choose another with `mcpdesk config container-name NAME`.")
	case !now.Alive() && d.Native.Alive() && d.Native.Port == wanted.Port:
		detail := fmt.Sprintf("The container is stopped, and the native server, which has other tickets, holds port %d.", wanted.Port)
		return diagnose.Failed(wire.PortClosed, detail, "Start the container, and agree to swap them.")
	case !now.Alive():
		detail := "The container " + wanted.Name + " is stopped. " + now.Problem
		return diagnose.Failed(wire.PortClosed, detail, "Start the container.").MendedBy(startContainer)
	case !now.Running:
		detail := "The container is running, but does not answer well: " + now.Problem + "."
		return diagnose.Failed(wire.NoAnswer, detail, "Restart it, and see `mcpdesk logs --container`.").MendedBy(restartContainer)
	case now.Version != assets.Version:
		detail := fmt.Sprintf("The container runs version %s; this app is %s.", now.Version, assets.Version)
		return diagnose.Failed(causeStaleServer, detail, "Restart it, which rebuilds its image and keeps its tickets.").MendedBy(restartContainer)
	case !now.NotOwner:
		detail := "The container does not ask for a credential, so other accounts on this machine can reach its tickets."
		return diagnose.Failed(causeStaleServer, detail, "Restart it. Its tickets stay.").MendedBy(restartContainer)
	case now.Lacks(wanted.Variables):
		detail := "The container was made with another key, auth mode, admin login or list of origins than the settings now have."
		return diagnose.Warned(causeStaleServer, detail, "Restart it. Its tickets stay.").MendedBy(restartContainer)
	}
	return diagnose.Passed("%s is running on port %d.", wanted.Name, now.Port)
}

func (d *diagnosis) checkImage(ctx context.Context) diagnose.Check {
	hasImage, err := d.Container.HasImage(ctx)
	if err != nil {
		return diagnose.Failed("engine-"+string(container.EngineUnusable), err.Error()+".", "Check the engine, and the image's name in Settings.")
	}
	if !hasImage {
		detail := "The engine has no image " + d.Container.Image + "."
		return diagnose.Failed(causeImageMissing, detail, "Build it, or start the container once.").MendedBy(buildImage)
	}
	return diagnose.Passed("The engine has %s.", d.Container.Image)
}
