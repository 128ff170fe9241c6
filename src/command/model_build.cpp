#include "model_build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <fstream>

#include <pucksim/platform/launch.hpp>
#include <pucksim/text/one_line.hpp>

#include "build_inputs.hpp"

namespace pucksim::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days unused_builds_last{30};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The words of an environment variable, split at spaces except inside quotes.
Words words_in_variable(const char* name) {
    const std::string text = variable(name);
    Words words;
    for (const std::string& word : boost::tokenizer{text, boost::escaped_list_separator<char>{"", " \t\n", "\"'"}})
        if (!word.empty()) words.push_back(word);
    return words;
}

Words joined(std::initializer_list<Words> parts) {
    Words all;
    for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

fs::path cache_folder() {
    if (const fs::path cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "pucksim";
    if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache/pucksim";
    throw std::runtime_error("there is no folder to keep the build in. Set HOME or XDG_CACHE_HOME");
}

bool is_clang(const std::string& tool) {
    std::error_code absent;
    return (fs::path{tool}.filename() += fs::canonical(tool, absent).filename()).string().find("clang") !=
           std::string::npos;
}

/// The commands that build a model, without the options that name their outputs.
struct BuildCommands {
    BuildCommands(const fs::path& source, const BuildOptions& options) : tools(words_in_variable("CXX")) {
        Installation library = installation();
        const fs::path here = own_program().parent_path();
        for (std::string& archive : library.archives) archive = (here / archive).lexically_normal();
        if (tools.empty()) tools = {library.compiler};
        for (std::string& tool : tools) tool = found_on_path(tool);
        driver = joined({tools,
                         options.general,
                         {"-I" + (here / library.headers).lexically_normal().string()},
                         library.compile_options,
                         words_in_variable("CXXFLAGS")});
        compile =
            joined({std::ranges::any_of(tools, is_clang) ? Words{} : options.for_gcc, {"-c", "-x", "c++", source}});
        link = joined({options.link, words_in_variable("LDFLAGS"), library.archives, library.link_options});
    }

    /// The name of the build's folder in the cache. It is a hash of everything but the files' contents that could
    /// change the program.
    std::string name() const {
        Words facts = joined({driver, compile, link});
        for (const char* setting : {"CXXFLAGS", "LDFLAGS", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
            if (!variable(setting).empty())  // The variable may have relative paths, so the current folder matters.
                facts.insert(facts.end(), {setting, variable(setting), fs::current_path()});
        return fmt::format("{:016x}", std::hash<std::string>{}(fmt::format("{}", facts)));
    }

    /// The compiler, with any launcher such as ccache.
    Words tools;
    Words driver;
    Words compile;
    Words link;
};

/// A folder of the cache, with one program and the record of what it was made from.
class Build {
public:
    Build(const fs::path& source, const BuildOptions& options) : source_(source), commands_(source, options) {}

    fs::path program() const { return folder_ / "bin" / source_.stem(); }

    void bring_up_to_date() const {
        if (!is_current()) {
            std::error_code error;
            fs::create_directories(program().parent_path(), error);
            if (error) throw std::system_error(error, folder_.string() + " cannot be made. Set XDG_CACHE_HOME");
            const FileLock lock{folder_ / "lock"};
            if (!is_current()) make();  // The process that held the lock may have built it.
        }
        std::error_code read_only;
        fs::last_write_time(folder_, fs::file_time_type::clock::now(), read_only);
    }

private:
    bool is_current() const { return is_as_recorded(folder_ / "inputs") && fs::exists(program()); }

    void make() const {
        fmt::print(stderr, "Compiling {}\n", one_line(source_.filename().string()));
        fs::remove(folder_ / "inputs");
        remove_unused_builds();
        const auto start = fs::file_time_type::clock::now();
        const std::string object = folder_ / "model.o";
        const std::string draft = folder_ / "draft";
        const std::string listed = folder_ / "dependencies";

        step(commands_.compile, {"-o", object, "-MD", "-MP", "-MT", "model", "-MF", listed});
        BuildInputs inputs{joined({{source_}, dependencies_in(listed)}), commands_.tools};
        step({object, "-o", draft, "-Xlinker", "--dependency-file=" + listed}, commands_.link);
        // The object is removed first, so that neither it nor the linker's temporary files are recorded as inputs.
        fs::remove(object);
        for (const std::string& file : joined({dependencies_in(listed), commands_.link}))
            if (fs::is_regular_file(file)) inputs.binaries.push_back(file);

        fs::rename(draft, program());  // The old program may be running, so it is not overwritten in place.
        inputs.record(folder_ / "inputs", start);
    }

    void step(const Words& first, const Words& rest) const {
        try {
            if (run_tool(joined({commands_.driver, first, rest}))) return;
        } catch (const std::system_error& problem) {
            throw std::runtime_error(fmt::format("the compiler {}. Install it, or set CXX to another", problem.what()));
        }
        throw std::runtime_error(fmt::format("{} could not be built", source_.filename().string()));
    }

    void remove_unused_builds() const {
        std::error_code another_was_first;
        for (const fs::path& other : fs::directory_iterator{folder_.parent_path()})
            if (other != folder_ && fs::exists(other / "lock", another_was_first) &&
                fs::last_write_time(other, another_was_first) < fs::file_time_type::clock::now() - unused_builds_last)
                fs::remove_all(other, another_was_first);
    }

    fs::path source_;
    BuildCommands commands_;
    fs::path folder_ = cache_folder() / commands_.name();
};

}  // namespace

fs::path built_model(const fs::path& source, const BuildOptions& options) {
    if (!std::ifstream{source})
        throw std::invalid_argument(
            fmt::format("{} cannot be read: {}", source.string(), std::generic_category().message(errno)));
    if (!fs::is_regular_file(source) || !is_source(source))
        throw std::invalid_argument(fmt::format("{} is not a C++ source file, such as bank.cpp", source.string()));
    // Only the folder is resolved. If the file is a link, its includes are sought beside the link.
    const Build build{fs::canonical(fs::absolute(source).parent_path()) / source.filename(), options};
    build.bring_up_to_date();
    return build.program();
}

}  // namespace pucksim::detail
