export const ROUTE_HELP = `hpatch route --upstream URL [--port N]

Stands between the Codex CLI and the Responses API at URL, and gives the model
hpatch scripts in place of apply_patch. Codex applies each translated patch, so
its sandbox, approvals and diffs work. The router writes nothing in the tree.

  $ hpatch route --upstream https://api.openai.com/v1
  listening on http://127.0.0.1:7418/SECRET

It then prints the lines for Codex's config.toml. Only that address is served,
and it stays the same. GET ADDRESS/metrics has the counts.

  --port N      listen there; 0 is any free port (default: 7418)
  --root DIR    serve the conversations in DIR and below (default: here)

Also --strict, --accept=KINDS, --no-check-syntax, --max-bytes N, and the
permission flags such as --allow-read=PATHS, whose paths start from the root.
`;
