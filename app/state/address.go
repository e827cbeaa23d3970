package state

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"mcpdesk/runtime/loopback"
)

const longestURL = 2000

var (
	usualPorts  = map[string]uint64{"http": 80, "https": 443}
	hostPattern = regexp.MustCompile(`^[a-z0-9_]([a-z0-9._-]*[a-z0-9.])?$|^[0-9a-f.]*:[0-9a-f:.]+$`)
	// endpoints are what a URL ends in when it is copied from a browser or an entry.
	endpoints = regexp.MustCompile(`(?i)(/+(mcp|sse|health|admin))*/*$`)
)

// TidyURL turns a pasted address into a server's base URL. Empty stays empty. Its errors repeat nothing, as a URL may hold a password.
func TidyURL(pasted string) (string, error) {
	pasted = strings.TrimFunc(pasted, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) || strings.ContainsRune("<>`", r)
	})
	if pasted == "" {
		return "", nil
	}
	notURL := errors.New("that is not a server's address: give one such as https://desk.example.com")
	if len(pasted) > longestURL || !utf8.ValidString(pasted) {
		return "", notURL
	}
	hasScheme := strings.Contains(pasted, "://")
	if !hasScheme {
		pasted = "https://" + pasted
	}
	address, err := url.Parse(pasted)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || strings.ContainsFunc(pasted, unicode.IsSpace) {
		return "", notURL
	}
	if address.User != nil {
		return "", errors.New("the address holds a user name or password: leave that out, and save the host's key as a setting of its own")
	}
	host, err := idna.ToASCII(strings.ToLower(address.Hostname()))
	if err != nil || !hostPattern.MatchString(host) || host == "http" || host == "https" { // a scheme was mistyped
		return "", notURL
	}
	if !hasScheme && loopback.IsLocal(address) {
		address.Scheme = "http"
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if typed := address.Port(); typed != "" {
		port, err := strconv.ParseUint(typed, 10, 16)
		if err != nil || port == 0 {
			return "", errors.New("the address's port must be from 1 to 65535")
		}
		if port != usualPorts[address.Scheme] {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	path := strings.ReplaceAll(address.EscapedPath(), "'", "%27") // at the end, it would next be taken for a quotation mark
	tidied := address.Scheme + "://" + host + endpoints.ReplaceAllString(path, "")
	if len(tidied) > longestURL { // escapes lengthen it, and what is saved must pass again
		return "", notURL
	}
	return tidied, nil
}

func tidyLocalURL(pasted string) (string, error) {
	tidied, err := TidyURL(pasted)
	if address, _ := url.Parse(tidied); tidied != "" && !loopback.IsLocal(address) {
		return "", errors.New("local-url must be on this machine, as http://127.0.0.1:8080 is: use remote-url for another host")
	}
	return tidied, err
}

func tidyOrigins(list string) (string, error) {
	var origins []string
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		origin, err := TidyURL(item)
		if err != nil || strings.Count(origin, "/") != 2 {
			return "", errors.New("cors-origins lists origins such as https://app.example.com, with no path, and commas between")
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return strings.Join(origins, ","), nil
}

var registryAPIPath = regexp.MustCompile(`/v0(?:\.1)?(?:/servers)?$`)

// tidyRegistryURL also takes the address of the registry's list.
func tidyRegistryURL(pasted string) (string, error) {
	address, err := TidyURL(pasted)
	return registryAPIPath.ReplaceAllString(address, ""), err
}
