export const ROUTE_HELP = `hpatch route --upstream URL [--port N]

Stands between the Codex CLI and the Responses API at URL, and gives the model
hpatch scripts in place of apply_patch. Codex applies each translated patch, so
its sandbox, approvals and diffs work. The router itself writes nothing.

  $ hpatch route --upstream https://api.openai.com/v1
  listening on http://127.0.0.1:7418

It then prints the lines for Codex's config.toml. GET /metrics has its counts.

  --port N      listen there; 0 is any free port (default: 7418 if it is free)
  --root DIR    serve the conversations in DIR and below (default: here)
  --agent       refuse likely slips instead of noting them

Also --strict, --[no-]check-syntax, --max-bytes N, and --allow-read=PATHS with
the other permission flags, whose paths start from the root.
`;
