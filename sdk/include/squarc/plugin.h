/* The entry point of a plugin library. Plain C, so any compiler and any flags can build one. */
#ifndef SQUARC_PLUGIN_H
#define SQUARC_PLUGIN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when a table changes other than by growing at its end. */
#define SQUARC_ABI_VERSION 1

#define SQUARC_EXPORT __attribute__((visibility("default")))

/* One thing that a pipeline can name. Text is UTF-8. Everything lives until the process ends. */
struct squarc_component {
  size_t size;                /* sizeof(struct squarc_component) */
  const char* kind;           /* "substrate", or the `kind` of a C++ interface */
  const char* name;           /* its "type" in a pipeline; unique among all loaded components */
  const char* version;        /* change it whenever results change: a study resumes only with the same one */
  const char* description;    /* one line */
  const char* schema;         /* JSON Schema of its parameters, with defaults and units */
  const void* implementation; /* a struct squarc_substrate, or a squarc::Factory for the C++ kinds */
  const char* fingerprint;    /* C++ kinds: SQUARC_FINGERPRINT. Substrates: NULL */
  const char* platform;       /* what it chose for this CPU, such as a BLAS kernel; or NULL */
};

struct squarc_library {
  size_t size;     /* sizeof(struct squarc_library) */
  int abi_version; /* SQUARC_ABI_VERSION */
  size_t component_count;
  const struct squarc_component* const* components;
};

/* The one symbol that a plugin exports. Called on the main thread, before anything else in the library. */
SQUARC_EXPORT const struct squarc_library* squarc_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
