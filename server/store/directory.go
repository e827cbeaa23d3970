package store

import (
	"context"

	"mcpdesk/server/desk"
)

// Customers returns every customer, by address.
func (s *Store) Customers(ctx context.Context) ([]desk.Customer, error) {
	return collect(ctx, s.pool, func(c *desk.Customer) []any {
		return []any{&c.Email, &c.Name, &c.Plan, &c.Region, &c.Phone}
	}, "SELECT email, name, plan, region, phone FROM customers ORDER BY email")
}

// Assets returns every asset, by id.
func (s *Store) Assets(ctx context.Context) ([]desk.Asset, error) {
	return collect(ctx, s.pool, func(a *desk.Asset) []any {
		return []any{&a.ID, &a.Name, &a.Site, &a.Status}
	}, "SELECT id, name, site, status FROM assets ORDER BY id")
}
