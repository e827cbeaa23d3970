package tools

import (
	"context"

	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
)

type (
	requestInfoKey struct{}
	accessKey      struct{}
)

// WithRequestInfo tells the middleware who is calling. get runs for each call, as a stdio client's key may change.
func WithRequestInfo(ctx context.Context, get func() auth.RequestInfo) context.Context {
	return context.WithValue(ctx, requestInfoKey{}, get)
}

// RequestInfoOf returns what WithRequestInfo was told. Without that, the caller is anonymous.
func RequestInfoOf(ctx context.Context) auth.RequestInfo {
	if get, ok := ctx.Value(requestInfoKey{}).(func() auth.RequestInfo); ok {
		return get()
	}
	return auth.RequestInfo{}
}

// access is who is calling, and the settings and accounts that their call is judged by.
type access struct {
	caller auth.Caller
	state  *settings.State
}

func withAccess(ctx context.Context, who access) context.Context {
	return context.WithValue(ctx, accessKey{}, who)
}

// accessOf may be called only behind the middleware, which puts the access in the context.
func accessOf(ctx context.Context) access { return ctx.Value(accessKey{}).(access) }
