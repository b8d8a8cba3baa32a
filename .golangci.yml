version: "2"
linters:
  default: standard
  enable: [errorlint, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions: # Flush reports their errors
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).WriteByte
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-same-issues: 0
