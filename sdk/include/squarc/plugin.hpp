// Lists a C++ library's components: SQUARC_PLUGIN(squarc::component<Metric, MyMetric>({...}), ...)
#pragma once

#include <array>
#include <memory>
#include <string>

#include "squarc/json.hpp"
#include "squarc/plugin.h"

#define SQUARC_QUOTE_TOKEN(token) #token
#define SQUARC_QUOTE(macro) SQUARC_QUOTE_TOKEN(macro)

// What must agree for C++ objects to cross between two libraries. Raise the first number with any change to the
// interfaces of the C++ kinds.
#define SQUARC_FINGERPRINT                                                                        \
  "sdk 1, libstdc++ " SQUARC_QUOTE(_GLIBCXX_RELEASE) " abi " SQUARC_QUOTE(_GLIBCXX_USE_CXX11_ABI) \
      SQUARC_CONTAINER_MODE ", " SQUARC_QUOTE(NLOHMANN_JSON_NAMESPACE)

#ifdef _GLIBCXX_DEBUG
#define SQUARC_CONTAINER_MODE " debug"
#else
#define SQUARC_CONTAINER_MODE ""
#endif

namespace squarc {

// The fields of the same names in squarc_component.
struct About {
  const char* name;
  const char* version;
  const char* description;
  const char* schema;
  const char* platform = nullptr;
};

// Parameters have passed the schema, with defaults filled in. `make` throws InputError for any other mistake.
template <class Interface>
struct Factory {
  std::unique_ptr<Interface> (*make)(const Json& parameters);
};

namespace detail {

inline squarc_component list_component(const char* kind, const About& about, const void* implementation,
                                       const char* fingerprint) {
  return {sizeof(squarc_component), kind,        about.name,    about.version, about.description, about.schema,
          implementation,           fingerprint, about.platform};
}

template <std::size_t Count>
const squarc_library* list_library(const std::array<squarc_component, Count>& components) {
  static std::array<const squarc_component*, Count> pointers;
  for (std::size_t index = 0; index < Count; ++index) pointers[index] = &components[index];
  static const squarc_library library{sizeof(squarc_library), SQUARC_ABI_VERSION, Count, pointers.data()};
  return &library;
}

}  // namespace detail

// A component of a C++ kind. `Implementation` derives from `Interface` and is constructed from its parameters.
template <class Interface, class Implementation>
squarc_component component(const About& about) {
  static constexpr Factory<Interface> factory{[](const Json& parameters) -> std::unique_ptr<Interface> {
    return std::make_unique<Implementation>(parameters);
  }};
  return detail::list_component(Interface::kind, about, &factory, SQUARC_FINGERPRINT);
}

}  // namespace squarc

#define SQUARC_PLUGIN(...)                             \
  extern "C" const squarc_library* squarc_plugin() {   \
    static const std::array components{__VA_ARGS__};   \
    return ::squarc::detail::list_library(components); \
  }
