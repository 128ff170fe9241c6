#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pucksim::detail {

/// A file that this process has open.
struct Descriptor {
    static constexpr int standard_input = 0;
    static constexpr int standard_output = 1;
    static constexpr int standard_error = 2;

    int number;
    bool reads;
    bool writes;
    /// This is false for a pipe, a socket or a device.
    bool is_plain_file;
};

bool is_terminal(int descriptor);
std::vector<Descriptor> open_descriptors();
/// Returns the numbers of the descriptors that are open for writing now and are not among `earlier`.
std::vector<int> opened_for_writing_since(const std::vector<Descriptor>& earlier, bool plain_files_only);
/// Returns the path of a plain file that the program has opened for writing and has not closed, if there is one.
std::optional<std::string> file_being_written();

/// Replaces the descriptor by a read-only one, whose position is not shared with any other process.
void reopen_for_reading(const Descriptor& file);
/// Points the descriptor at /dev/null.
void disconnect(const Descriptor& file);

/// Writes out what the standard streams and every C `FILE` hold.
void flush_streams();

}  // namespace pucksim::detail
