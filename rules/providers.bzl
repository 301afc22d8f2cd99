"""Providers, for rules that build on veripy's."""

VeripyInfo = provider(
    doc = "What the aspect makes of one Python target.",
    fields = {
        "files": "Depset of the files in `transitive_sources`.",
        "import_roots": "Depset of the runfiles folders that `imports` attributes put on `sys.path`.",
        "models": "List of this target's model files, one a shard. Empty if it has no sources.",
        "source_maps": "List of this target's source map, if it has models.",
        "sources": "List of this target's sources and sidecars, as structs with `file`, `module`, `path` (in runfiles) and `external`.",
        "transitive_models": "Depset of the models of this target and its dependencies, leaving out external repositories.",
        "transitive_source_maps": "Depset of the source maps of `transitive_models`.",
        "transitive_sources": "Depset of the `sources` of this target and its dependencies.",
    },
)

VeripyProofsInfo = provider(
    doc = "The aspect hint that `veripy_proofs` gives.",
    fields = {
        "root": "The runfiles folder that module names start from, or `None` if the sidecars are beside their modules.",
        "shards": "How many prove actions share the library's functions.",
        "srcs": "List of sidecar files.",
    },
)
