# A suite for the official test server:
#   mcpdesk test examples/everything.yaml
name: server-everything
server:
  command: npx
  args: [-y, "@modelcontextprotocol/server-everything"]

steps:
  - tool: get-sum
    arguments: {a: 2, b: 3}
    expect:
      - {equals: The sum of 2 and 3 is 5.}

  - name: a structured result
    tool: get-structured-content
    arguments: {location: Chicago}
    expect:
      - {path: json.conditions, matches: "(?i)rain"}
    capture: {temperature: json.temperature}

  - name: a captured value keeps its type
    tool: get-sum
    arguments: {a: "${temperature}", b: 0}
    expect:
      - {contains: "is ${temperature}."}

  - name: a picture
    tool: get-tiny-image
    expect:
      - {path: content, contains: {type: image, mimeType: image/png}}

  - name: a question
    tool: trigger-elicitation-request
    answer: {name: Ada}
    expect:
      - {contains: Ada}

  - name: a wrong argument
    tool: get-sum
    arguments: {a: two}
    error: Invalid

  - resource: demo://resource/dynamic/text/1
    expect:
      - {matches: ^Resource 1}

  - prompt: args-prompt
    arguments: {city: Lisbon}
    expect:
      - {path: "messages[0].content.text", contains: Lisbon}
