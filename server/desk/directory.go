package desk

import (
	"context"
	"slices"
	"strings"
)

// Customer is a person who may own tickets.
type Customer struct {
	Email  string `json:"email"`
	Name   string `json:"name"`
	Plan   string `json:"plan"`
	Region string `json:"region"`
	Phone  string `json:"phone" jsonschema:"REDACTED unless the caller has the pii scope"`
}

// CustomerFilter is what a caller may ask of the customers.
type CustomerFilter struct {
	Email  string `json:"email,omitempty"`
	Region string `json:"region,omitempty"`
}

// Asset is a machine that the desk looks after.
type Asset struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Site   string `json:"site"`
	Status string `json:"status"`
}

// AssetFilter is what a caller may ask of the assets.
type AssetFilter struct {
	Status string `json:"status,omitempty"`
	Site   string `json:"site,omitempty"`
}

// Redacted stands in for personal data that the caller may not see.
const Redacted = "REDACTED"

// Customers returns the matching customers, with their phones only if showPhones is set.
func (d *Desk) Customers(ctx context.Context, filter CustomerFilter, showPhones bool) ([]Customer, error) {
	customers, err := d.store.Customers(ctx)
	customers = slices.DeleteFunc(customers, func(c Customer) bool {
		return !Matches(filter.Email, c.Email) || !Matches(filter.Region, c.Region)
	})
	if !showPhones {
		for i := range customers {
			customers[i].Phone = Redacted
		}
	}
	return customers, err
}

// Assets returns the matching assets.
func (d *Desk) Assets(ctx context.Context, filter AssetFilter) ([]Asset, error) {
	assets, err := d.store.Assets(ctx)
	return slices.DeleteFunc(assets, func(a Asset) bool {
		return !Matches(filter.Status, a.Status) || !Matches(filter.Site, a.Site)
	}), err
}

// Matches reports whether value passes one part of a filter. A blank part passes everything.
func Matches(wanted, value string) bool {
	wanted = strings.TrimSpace(wanted)
	return wanted == "" || Fold(wanted) == Fold(value)
}
