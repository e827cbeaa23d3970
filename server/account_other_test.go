//go:build !linux

package server

func (c caller) fromAnotherAccount() caller {
	c.t.Skip("the tests act as another account only on Linux")
	return c
}
