export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/node/bin:$(CURDIR)/.tools/actionlint/bin:$(PATH)

.PHONY: run test build lint package bench bench-more reference icons

run: build ## Open the window and tray
	bin/mcpdesk

# Go's test cache cannot see the program that the end-to-end tests build, so -count=1 turns it off.
# Those tests take longest, so they start first.
test: ## Run every test
	@scripts/setup build test
	go test -race -count=1 -timeout 20m ./e2e ./...

build: ## Make bin/mcpdesk, and the windowless bin/mcpdesk-static
	@scripts/setup build
	go build -o bin/mcpdesk .
	CGO_ENABLED=0 go build -o bin/mcpdesk-static .

lint: ## Lint all code, and type-check it for Windows and macOS
	@scripts/setup build lint
	golangci-lint run ./...
	go build ./...
	CGO_ENABLED=0 GOOS=windows go build ./...
	CGO_ENABLED=0 GOOS=darwin go build ./...

package: ## Make the packages for Linux and Windows, and the static builds, in dist/
	@scripts/setup build package
	rm -rf dist
	GOFLAGS=-trimpath scripts/package static linux windows checksums

bench: ## Measure the program beside its peers, for docs/benchmarks.md
	@scripts/setup build bench
	go test -run '^$$' -bench 'Peers|Traffic|Search' -benchtime 1x -timeout 20m ./e2e

bench-more: ## Measure the rest of docs/benchmarks.md
	@scripts/setup build
	go test -run '^$$' -bench 'Pages|Container' -benchtime 50x -timeout 20m ./e2e
	go test -run '^$$' -bench Twenty -benchtime 3x ./e2e
	go test -run '^$$' -bench Suite -benchtime 5x ./e2e
	go test -run '^$$' -bench Grid -benchtime 10x ./e2e
	go test -run '^$$' -bench Register -benchtime 30x ./e2e
	go test -run '^$$' -bench Bridge -benchtime 5000x ./e2e
	go test -run '^$$' -bench Load -benchtime 60s ./e2e

reference: ## Derive the tools' schemas from their types, and write the generated parts of the manual
	go test ./server/tools -run TestReference -update
	go test ./server ./app/cli -run TestReference -update

icons: ## Draw the icons from their SVG files; needs rsvg-convert and ImageMagick
	rsvg-convert -w 256 assets/icons/app.svg -o assets/icons/app.png
	convert assets/icons/app.png -define icon:auto-resize=256,48,32,16 packaging/app.ico
	for name in running stopped attention; do rsvg-convert -w 64 assets/icons/$$name.svg -o assets/icons/$$name.png; done
