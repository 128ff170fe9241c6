#include "database.hpp"

#include <fmt/format.h>

#include <limits>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {
namespace {

struct StillLocked : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace

Database::Database(std::string path, bool create) : path_(std::move(path)) {
    // SQLite gives meanings of its own to names such as ":memory:" and "file:x".
    const std::string file = path_.empty() || path_.starts_with('/') ? path_ : "./" + path_;
    // The file is opened for writing even to read it, so that SQLite can roll back what a killed study left half done.
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(file.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
    handle_.reset(opened);
    check(status);
    sqlite3_busy_handler(opened, wait_for_others, this);
    // The default rollback journal is kept, although a writer and its readers must then take turns. A write-ahead log
    // is unsafe on a disk that machines share, and a file left in that mode cannot be read in a read-only folder.
    // Spilling the cache locks readers out before the commit, so it is put off until 32 MB, which only records reach.
    run("PRAGMA cache_spill = 8000");
}

int Database::wait_for_others(void* self, int attempts) {
    Database& database = *static_cast<Database*>(self);
    constexpr int pause_ms = 5;
    constexpr int silent_attempts = 2000 / pause_ms;
    if (attempts == silent_attempts && !(database.may_give_up_ && std::exchange(database.has_said_so_, true)))
        fmt::print(stderr,
                   "The store {} is locked by another program. {} If that is a reader, such as R, Python or a database "
                   "browser, finish its query or close its connection.\n",
                   one_line(database.path_),
                   database.may_give_up_ ? "The study goes on, and stores its runs when it can." : "Waiting for it.");
    if (database.may_give_up_ && (database.gave_up_ || attempts == silent_attempts)) return 0;
    sqlite3_sleep(pause_ms);
    return 1;
}

bool Database::try_to_write(const std::function<void()>& write) {
    may_give_up_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> until_the_end{&may_give_up_, [](bool* flag) { *flag = false; }};
    try {
        // If the lock is still held, this fails at once, before any work is wasted.
        if (gave_up_) run("BEGIN EXCLUSIVE; ROLLBACK");
        gave_up_ = false;
        Transaction transaction{*this, true};
        write();
        transaction.commit();
    } catch (const StillLocked&) {
        gave_up_ = true;
    }
    return !gave_up_;
}

void Database::check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
    if (status == SQLITE_BUSY) throw StillLocked(fmt::format("the store {} is locked", path_));
    if (sqlite3_extended_errcode(handle_.get()) == SQLITE_READONLY_ROLLBACK)
        throw std::runtime_error(fmt::format(
            "the store {0} was cut short in a write, and cannot be mended where it is read-only. Copy it and "
            "{0}-journal to a folder of your own",
            path_));
    const int cause = status == SQLITE_IOERR || status == SQLITE_CANTOPEN ? sqlite3_system_errno(handle_.get()) : 0;
    throw std::runtime_error(fmt::format("the store {}: {}{}", path_, sqlite3_errmsg(handle_.get()),
                                         cause != 0 ? " (" + std::generic_category().message(cause) + ")" : ""));
}

Database::Statement::Statement(const Database& database, const char* sql) : database_(database) {
    sqlite3_stmt* prepared = nullptr;
    database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &prepared, nullptr));
    handle_.reset(prepared);
}

bool Database::Statement::step() {
    const int status = sqlite3_step(handle_.get());
    database_.check(status);
    return status == SQLITE_ROW;
}

double Database::Statement::real(int column) const {
    const bool is_null = sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
    return is_null ? std::numeric_limits<double>::quiet_NaN() : sqlite3_column_double(handle_.get(), column);
}

std::string Database::Statement::text(int column) const {
    const auto* letters = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
    return letters == nullptr
               ? ""
               : std::string(letters, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column)));
}

void Database::Statement::bind(int index, std::string_view value) {
    database_.check(
        sqlite3_bind_text64(handle_.get(), index, value.data(), value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

}  // namespace pucksim::detail
