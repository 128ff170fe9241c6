#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace pucksim::detail {

/// SQLite with exceptions, for one thread at a time. Errors are std::runtime_error, and name the file.
class Database {
public:
    class Statement {
    public:
        Statement(const Database& database, const char* sql);

        /// Resets the statement, and binds these values to its first placeholders.
        template <class... Values>
        Statement& with(const Values&... values) {
            sqlite3_reset(handle_.get());
            bound_ = 0;
            return and_with(values...);
        }
        /// Binds these values to the next placeholders.
        template <class... Values>
        Statement& and_with(const Values&... values) {
            (bind(++bound_, values), ...);
            return *this;
        }
        /// Executes the statement up to its next row. Returns false when there is no further row.
        bool step();
        std::int64_t whole(int column) const { return sqlite3_column_int64(handle_.get(), column); }
        /// A NULL is read as NaN.
        double real(int column) const;
        std::string text(int column) const;

    private:
        void bind(int index, std::int64_t value) { database_.check(sqlite3_bind_int64(handle_.get(), index, value)); }
        void bind(int index, std::uint64_t value) { bind(index, static_cast<std::int64_t>(value)); }
        void bind(int index, double value) { database_.check(sqlite3_bind_double(handle_.get(), index, value)); }
        void bind(int index, std::string_view value);

        const Database& database_;
        int bound_ = 0;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_{nullptr, sqlite3_finalize};
    };

    /// Rolls back unless it is committed.
    class Transaction {
    public:
        Transaction(const Database& database, bool writes) : database_(database) {
            database.run(writes ? "BEGIN IMMEDIATE" : "BEGIN");
        }
        Transaction(const Transaction&) = delete;
        Transaction& operator=(const Transaction&) = delete;
        ~Transaction() { sqlite3_exec(database_.handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }
        void commit() { database_.run("COMMIT"); }

    private:
        const Database& database_;
    };

    /// An empty path gives a temporary database.
    Database(std::string path, bool create);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    void run(const char* sql) const { check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr)); }
    Statement prepare(const char* sql) const { return {*this, sql}; }
    /// The first column of the first row, or 0 if there is none.
    template <class... Values>
    std::int64_t whole(const char* sql, const Values&... values) const {
        Statement query = prepare(sql);
        return query.with(values...).step() ? query.whole(0) : 0;
    }
    /// Calls `write` inside a transaction. If another program keeps the file locked, it writes nothing and returns
    /// false.
    bool try_to_write(const std::function<void()>& write);
    const std::string& path() const { return path_; }
    /// Gives a temporary database a name for messages.
    void set_name_for_messages(std::string name) { path_ = std::move(name); }

private:
    /// Waits while another program has the file locked, and says so on standard error if that is long.
    static int wait_for_others(void* self, int attempts);
    void check(int status) const;

    std::string path_;
    bool may_give_up_ = false;
    bool gave_up_ = false;
    bool has_said_so_ = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

}  // namespace pucksim::detail
