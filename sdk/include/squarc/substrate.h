/* The stable C interface of a substrate.
 *
 * Ownership: every pointer argument belongs to the caller and is valid only during the call, except `host`, which
 *   outlives every instance.
 * Threads: calls on one instance never overlap. Different instances run at the same time, so they must share no
 *   mutable state, unless the description names an exclusive resource: then there is one instance, on one thread.
 * Order: open, then for each candidate: configure, then any number of (reset, run, run...); finally close.
 */
#ifndef SQUARC_SUBSTRATE_H
#define SQUARC_SUBSTRATE_H

#include <stddef.h>
#include <stdint.h>

#include "squarc/plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Calls return one of these. With any but SQUARC_OK, first send the reason to `reply`. */
#define SQUARC_OK 0
#define SQUARC_BAD_INPUT 1 /* the user's parameters are wrong: say what to change */
#define SQUARC_CANDIDATE_FAILED                                                                           \
  2                    /* this configuration gives no result: it is stored as failed, and the run goes on \
                        */
#define SQUARC_FAULT 3 /* the device or program is broken: the run stops, and can resume */

/* Takes text from the plugin: `reply->send(reply, text)`. The text is copied, and replaces any sent before. */
struct squarc_reply {
  void (*send)(struct squarc_reply* self, const char* text);
};

struct squarc_substrate;

struct squarc_host {
  size_t size;
  /* Reads the number at a JSON pointer, such as "/cells". Returns SQUARC_OK, or SQUARC_BAD_INPUT if there is none. */
  int (*read_number)(const char* json, const char* pointer, double* value);
  /* The table of a substrate that a parameter with "component": "substrate" names, or NULL. Its parameters are that
   * object without its "type", and its host is this one. */
  const struct squarc_substrate* (*find_substrate)(const struct squarc_host* self, const char* type);
};

struct squarc_context {
  size_t size;
  uint64_t noise_seed; /* the only source of noise; differs for every candidate. `reset` must not rewind the noise */
  uint64_t evaluation; /* the candidate's index in its run, as a clock for drift */
};

struct squarc_substrate {
  size_t size; /* sizeof(struct squarc_substrate) */

  /* Sends the description (JSON, see docs/substrates.md) without touching hardware. `parameters` is a JSON object
   * that has passed the component's schema, with defaults filled in. */
  int (*describe)(const struct squarc_host* host, const char* parameters, struct squarc_reply* reply);

  /* Makes an instance that takes `inputs` values a step, from the description's `inputs` to its `most_inputs`. */
  int (*open)(const struct squarc_host* host, const char* parameters, size_t inputs, void** instance,
              struct squarc_reply* reply);

  /* Frees the instance and leaves hardware safe. Also called after a fault. */
  void (*close)(void* instance);

  /* `genes` holds every gene of the description, in its order, arrays row-major, whether fixed or searched. */
  int (*configure)(void* instance, const double* genes, size_t count, const struct squarc_context* context,
                   struct squarc_reply* reply);

  /* Returns to the state of rest. */
  int (*reset)(void* instance, struct squarc_reply* reply);

  /* Continues from the present state: input[steps][inputs], each in [-1, 1], to output[steps][outputs].
   * A substrate that is not steppable starts from rest instead. */
  int (*run)(void* instance, size_t steps, const double* input, double* output, struct squarc_reply* reply);

  /* The table of an optional ability (extensions.h) by its name, or NULL. The member itself may be NULL. */
  const void* (*extension)(const char* name);
};

#ifdef __cplusplus
}
#endif

#endif
