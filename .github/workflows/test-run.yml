# Runs what a "Test run" issue asks for. docs/ci.md says how to set it up.
# The issue's text goes from the event into a file, and only mcpdesk reads that.
name: Test run

on:
  issues:
    types: [opened]

permissions:
  contents: read
  issues: write

jobs:
  read:
    if: startsWith(github.event.issue.title, '[Test run]') && contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.issue.author_association)
    runs-on: self-hosted
    timeout-minutes: 10
    outputs:
      ref: ${{ steps.request.outputs.ref }}
      labels: ${{ steps.request.outputs.labels }}
    steps:
      - name: Refuse an author who may not push
        uses: actions/github-script@v9
        with:
          script: |
            const {data} = await github.rest.repos.getCollaboratorPermissionLevel({...context.repo, username: context.payload.issue.user.login});
            if (!['admin', 'write'].includes(data.permission)) core.setFailed('Only collaborators may ask for a run.');
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Build
        run: CGO_ENABLED=0 go build -o bin/mcpdesk .
      - name: Read the request
        id: request
        uses: actions/github-script@v9
        with:
          script: |
            const input = Buffer.from(context.payload.issue.body ?? '');
            const read = await exec.getExecOutput('bin/mcpdesk', ['test', '--request', '-', '--dry-run', '--json'], {input, silent: true, ignoreReturnCode: true});
            // A request that cannot be read has neither. It goes on, and the next job's comment says why.
            const request = JSON.parse(read.stdout);
            core.setOutput('ref', request.ref ?? '');
            core.setOutput('labels', JSON.stringify(request.mode === 'runner' ? ['self-hosted', request.target_runner] : ['self-hosted']));

  run:
    needs: read
    runs-on: ${{ fromJSON(needs.read.outputs.labels) }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.read.outputs.ref }}
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Build
        run: CGO_ENABLED=0 go build -o bin/mcpdesk .
      - name: Save the issue's text
        uses: actions/github-script@v9
        with:
          script: require('fs').writeFileSync('body.md', context.payload.issue.body ?? '');
      - name: Run the ticked tools
        env:
          ISSUE: ${{ github.event.issue.number }}
          MCPDESK: ${{ github.workspace }}/bin/mcpdesk
          MCPDESK_HOME: ${{ runner.temp }}/mcpdesk
        run: bin/mcpdesk test --request body.md --issue "$ISSUE" --runner "$RUNNER_NAME" --suite examples/ticket-server.yaml
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: Github-ISSUE-TR-${{ github.event.issue.number }}
          path: results/
      - name: Post the comment
        if: always()
        uses: actions/github-script@v9
        with:
          script: |
            const fs = require('fs');
            const path = `results/Github-ISSUE-TR-${context.issue.number}.md`;
            const body = fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : "The run ended before it had results: see the workflow's log.";
            await github.rest.issues.createComment({...context.repo, issue_number: context.issue.number, body});
