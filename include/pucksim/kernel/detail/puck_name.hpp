#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include <pucksim/kernel/error.hpp>

namespace pucksim::detail {

/// A puck's name. A literal is kept by its address, so that spawning copies no text.
struct PuckName {
    template <std::size_t size>
    consteval PuckName(const char (&literal)[size], Site where = Site::here())
        : text(literal), lasting(true), site(where) {}
    template <std::size_t size>
    PuckName(char (&buffer)[size], Site where = Site::here()) : text(buffer), site(where) {}
    template <std::convertible_to<std::string_view> Text>
    requires(!std::is_array_v<Text>) PuckName(const Text& name, Site where = Site::here()) : text(name), site(where) {}
    /// Takes a null-terminated text that outlives the simulation's pucks. The length of the text is never needed.
    PuckName(std::true_type, const char* name, Site where = Site::here())
        : text(name, name), lasting(true), site(where) {}

    std::string_view text;
    bool lasting = false;
    Site site;
};

/// Matches the first argument of a `spawn` whose name was left out, so that the call gets a helpful error.
template <class T>
concept PuckBody = std::is_function_v<std::remove_pointer_t<T>> || std::is_member_function_pointer_v<T> || requires {
    &T::operator();
};

template <PuckBody T>
void demand_name() {
    static_assert(!PuckBody<T>, "spawn: the first argument is a name for the puck, as in spawn(\"truck\", haul)");
}

}  // namespace pucksim::detail
