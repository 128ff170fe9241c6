#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <pucksim/input/table.hpp>
#include <string>
#include <vector>

using namespace pucksim;
using namespace std::string_literals;

namespace {

using Numbers = std::vector<double>;

Table fleet(const std::string& text) { return parse_table(text, "fleet.csv", {"truck", "km_per_hour"}); }
Numbers x_of(const std::string& text) { return parse_table(text, "t.csv", {"x", "y"}).numbers("x"); }
Table::Row cell(const std::string& text) { return parse_table("x,y\n\"" + text + "\",0\n", "t.csv", {"x"})[0]; }

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const bool high : {big_endian, !big_endian}) bytes += static_cast<char>(high ? unit >> 8 : unit);
    return bytes;
}

}  // namespace

#define CHECK_REFUSED(expression, words) CHECK_THROWS_WITH_AS(expression, doctest::Contains(words), InputError)

TEST_SUITE_BEGIN("input");

TEST_CASE("every layout of a table reads as the clean one does") {
    for (const char* text : {
             "truck,km_per_hour\n1,60.5\n2,90\n",
             "truck;km_per_hour\r\n1;60,5\r\n2;90",
             "truck\tkm_per_hour\r1\t60,5\r2\t90\r",
             "\"truck\",\"km_per_hour\"\n\"1\",\"60,5\"\n\"2\",\"90\"",
             " TRUCK\u00A0, Km per hour \n 1 , 60.5\u00A0\n2, \"90\" \n",
             "note,\"km per\nhour\",,Truck,note\n\"a;\nb\",60.5,,1,\n12\" pipe,90,x,2,\n",
             "\n\ntruck,km_per_hour\n,\n1,60.5\n  \n2,90\n,,,\n\n",
             "\"Big\" fleet; north, south\ntruck,list\n\ntruck,km_per_hour\n1,60.5\n2,90\n",
             "sep=;\ntruck;km_per_hour;;\n1;60,5;;aside\n2;90\n",
             "truck,km_per_hour\n1,60.5,\n2,90,\n",
         }) {
        CAPTURE(std::string{text});
        const Table table = fleet(text);
        CHECK(table.numbers("truck") == Numbers{1, 2});
        CHECK(table.numbers("km_per_hour") == Numbers{60.5, 90});
    }
}

TEST_CASE("text comes back as UTF-8, from the encoding that is named") {
    const auto name_in = [](const std::string& bytes, const char* encoding) {
        return parse_table(bytes, "t.csv", {"name"}, encoding)[0].text("name");
    };
    for (const std::string& bytes :
         {"name\nMüller\n"s, "\uFEFFname\nMüller\n"s, "name" + std::string(200'000, '\n') + "Müller"})
        CHECK(parse_table(bytes, "t.csv", {"name"})[0].text("name") == "Müller");
    CHECK(name_in(utf16(u"\uFEFFname\r\nMüller\r\n", false), "UTF-16") == "Müller");
    CHECK(name_in(utf16(u"\uFEFFname\nMüller", true), "utf-16") == "Müller");
    CHECK(name_in(utf16(u"name\nMüller", true), "UTF-16BE") == "Müller");
    CHECK(name_in("name\n\x80 \x93x\x94", "windows-1252") == "€ “x”");
    CHECK(name_in("name\n\xA3\xF3\x64\x9F", "windows-1250") == "Łódź");
    CHECK(name_in("name\n\xCE\xEC\xF1\xEA", "windows-1251") == "Омск");
    CHECK(name_in("name\nHanoi", "windows-1258") == "Hanoi");
    CHECK(parse_table("GRÖßE\n3\n", "t.csv", {"größe"})[0].integer("größe") == 3);
}

TEST_CASE("a code page that is not named gives its numbers, and no garbled text") {
    // In windows-1250. The bytes of the second name, PÓŁ, happen to be UTF-8 for other letters.
    const Table table = fleet(
        "Flota \xB3\xF3\x64zka\ntruck;km_per_hour;name;Ilo\x9C\xE6\n"
        "1;60,5;\xA3\xF3\x64\x9F;1\n2;1\xA0"
        "234;P\xD3\xA3;2\n3;7;Lublin;3\n");
    CHECK(table.numbers("km_per_hour") == Numbers{60.5, 1234, 7});
    CHECK(table[2].text("name") == "Lublin");
    CHECK_FALSE(table[0].blank("name"));
    CHECK_THROWS_WITH_AS(
        table[0].text("name"),
        "fleet.csv, row 3, column \"name\": \"\uFFFD\uFFFDd\uFFFD\" cannot be decoded, since line 1 is not in UTF-8; "
        "save the file as UTF-8, or name its encoding, such as windows-1252",
        InputError);
    CHECK_REFUSED(table[1].text("name"), "name its encoding");
    CHECK_REFUSED(table[0].number("name"), "name its encoding");
    CHECK_FALSE(table.has_column("tonnes"));
    CHECK_REFUSED(table.has_column("ilość"), "name its encoding");
    CHECK_REFUSED(table.numbers("ilość"), "name its encoding");
    CHECK_REFUSED(parse_table("Gr\xF6\xDF\x65\n3\n", "t.csv", {"größe"}), "name its encoding");
}

TEST_CASE("bytes that are not in the encoding are refused with the cause") {
    for (const char16_t* text : {u"truck,km_per_hour\n1,2\n", u"\uFEFFtruck,km_per_hour\n1,2\n"})
        for (const bool big_endian : {false, true}) CHECK_REFUSED(fleet(utf16(text, big_endian)), "it is UTF-16");
    CHECK_REFUSED(fleet("PK\x03\x04\x14\0\0\0\x08\0"s), ".xlsx");
    CHECK_REFUSED(parse_table("x\r\n1\r\n\x81", "t.csv", {}, "windows-1252"), "line 3 is not in windows-1252");
    CHECK_REFUSED(parse_table("\uFEFFx\nü", "t.csv", {}, "windows-1252"), "is marked as UTF-8");
    CHECK_REFUSED(parse_table("x\n1", "t.csv", {}, "Polish"), "there is no encoding \"Polish\"");
}

TEST_CASE("rows, optional columns and the model's own objections") {
    const Table table = fleet("Fleet\n\nTruck,km_per_hour,note\n1,60,\"a \"\"b\"\"\r\nc\"\n\n2,-5,\n");
    std::vector<int> trucks;
    for (const auto& row : table) trucks.push_back(row.integer("truck"));
    CHECK(trucks == std::vector{1, 2});
    CHECK(table.has_column("Note"));
    CHECK_FALSE(table.has_column("tonnes"));
    CHECK(table[0].text("note") == "a \"b\"\nc");
    CHECK_FALSE(table[0].blank("note"));
    CHECK(table[1].blank("note"));
    CHECK_THROWS_AS(table[2], std::out_of_range);
    CHECK_REFUSED(table[0].text("tonnes"), "has no column \"tonnes\"");
    CHECK_THROWS_WITH_AS(table[1].reject("km_per_hour", "must be above 0"),
                         R"(fleet.csv, row 6, column "km_per_hour": "-5" must be above 0)", InputError);
    CHECK(fleet("truck,km_per_hour\n").empty());
    CHECK(parse_table("\na;b\n1;2\n", "t.csv", {})[0].integer("b") == 2);
}

TEST_CASE("numbers") {
    const std::pair<const char*, double> good[]{
        {"0.121", 0.121},    {"10.249", 10.249},     {"0,121", 0.121},       {"+.5", 0.5},        {"\u22122", -2},
        {"1.234E+03", 1234}, {"2,5e-1", 0.25},       {"1,234.5", 1234.5},    {"1.234,5", 1234.5}, {"1\u00A0234", 1234},
        {"1'234.5", 1234.5}, {"1,234,567", 1234567}, {"1234,567", 1234.567}, {"3000000000", 3e9}};
    for (const auto& each : good) CHECK(cell(each.first).number("x") == each.second);
    for (const char* text : {"NaN", "inf", "-", ".", "1e", "0x10", "12 kg", "1 2", "1,23,4", "1.2.3", "5%", "+-1"})
        CHECK_REFUSED(cell(text).number("x"), "is not a number");
    CHECK_REFUSED(cell("").number("x"), "is blank");
    CHECK_REFUSED(cell("1e999").number("x"), "beyond the range");
}

TEST_CASE("a mark before three digits is read only where the file settles it") {
    CHECK(x_of("x;y\n1,234;0\n2,5;0\n") == Numbers{1.234, 2.5});
    CHECK(x_of("x;y\n1.234;0\n2,5;0\n") == Numbers{1234, 2.5});
    CHECK(x_of("x\ty\n1.234\t0.5\n") == Numbers{1.234});
    CHECK(x_of("x,y\n\"1,234\",0.5\n") == Numbers{1234});
    CHECK(parse_table("x\n10.249\n", "t.csv", {"x"}).numbers("x") == Numbers{10.249});
    CHECK(parse_table("x\n1,5\n10,249\n", "t.csv", {"x"}).numbers("x") == Numbers{1.5, 10.249});

    CHECK_THROWS_WITH_AS(
        x_of("x;y\n1.234;0\n"),
        R"(t.csv, row 2, column "x": "1.234" could mean 1234 or 1.234; write 1234 or 1.2340, or give the table a decimal_mark)",
        InputError);
    for (const char* text : {"x;y\n1,234;0\n", "x\ty\n1.234\t0\n", "x,y\n\"1,234\",0\n", "x,y\n1.234,\"2,5\"\n",
                             "x;y\n1,234;0\n2.5;0\n2,5;0\n", "x;y;version\n1.234;0;1.2\n"})
        CHECK_REFUSED(x_of(text), "could mean");
}

TEST_CASE("whole numbers and lists of them") {
    CHECK(cell("-7").integer("x") == -7);
    CHECK(cell("10.0").integer("x") == 10);
    CHECK_REFUSED(cell("2.5").integer("x"), "is not a whole number");
    CHECK_REFUSED(cell("2147483648").integer("x"), "is outside");
    for (const char* text : {"1 3 400", "1  3\u00A0400", "1, 3, 400", "1;3;400"})
        CHECK(cell(text).integers("x") == std::vector{1, 3, 400});
    CHECK(cell("").integers("x").empty());
    for (const char* text : {"1,3", "1.5", "1-3", "1 x", "99999999999"})
        CHECK_REFUSED(cell(text).integers("x"), "is not a list");
}

TEST_CASE("clock times") {
    const std::pair<const char*, double> good[]{
        {"8:00", 480},    {"08:00:00", 480}, {"8:00 AM", 480},         {"8am", 480},
        {"12:15 AM", 15}, {"12:15 pm", 735}, {"5:30\u202FP.M.", 1050}, {"0:01:30", 1.5},
        {"24:00", 1440},  {"8", 480},        {"0:00:07.5", 0.125}};
    for (const auto& each : good) CHECK(cell(each.first).clock_minutes("x") == each.second);
    for (const char* text : {"25", "8.30", "8:5", "8:60", "24:01", "13:00 PM", "-1:00", "8:00:", "8:00 sharp"})
        CHECK_REFUSED(cell(text).clock_minutes("x"), "is not a clock time");
}

TEST_CASE("a table of the wrong shape is refused with the cause") {
    CHECK_REFUSED(fleet(""), "is empty");
    CHECK_REFUSED(fleet("\n,,\n"), "is empty");
    CHECK_REFUSED(fleet("Fleet\ntruck;kmh\n1;2\n"), R"(no column "km_per_hour"; row 2 has "truck", "kmh")");
    CHECK_REFUSED(fleet("truck,km_per_hour,Truck\n1,2,3\n"), "appears twice, as columns 1 and 3");
    CHECK_REFUSED(fleet(std::string(1000, '\n').append("title\ntruck,km_per_hour\n")), "first 1000 rows");
    CHECK_REFUSED(x_of("x,y\n1,2\n3\n"), "row 3: has 1 cell but the header has 2");
    CHECK_REFUSED(x_of("x,y\n1,2,5\n"), "row 2: has 3 cells");
    CHECK_REFUSED(x_of("x,y,note\n1,2,\n1,5,2,\n"), "row 3: has 4 cells");
    CHECK_REFUSED(x_of("x,y,note\n1,5,2,\n1,2,\n"), "row 2: has 4 cells");
    CHECK_REFUSED(x_of("x,y\n1,\"2\n3,4\n"), "row 2: the quote that opens cell 2 is not closed");
    CHECK_REFUSED(x_of("x,y\n1,\"a\n3,\"b\"\n"), "row 2: the quote that opens cell 2 is not closed");
    CHECK_REFUSED(x_of("\"x,y\n1,2\n"), "row 1: a quote is not closed");
    CHECK_REFUSED(x_of("name,x,y\na,1,2\nTotal,1,2\n"), "row of totals");
}

TEST_CASE("files") {
    const auto folder = std::filesystem::temp_directory_path();
    const auto path = folder / ("pucksim_input_" + std::to_string(getpid()) + ".csv");
    std::ofstream{path} << "x\n1\n2\n";
    CHECK(read_table(path, {"x"}).numbers("x") == Numbers{1, 2});
    std::filesystem::remove(path);
    CHECK_REFUSED(read_table(path, {"x"}), ".csv: cannot be read: No such file");
    CHECK_REFUSED(read_table(folder, {"x"}), "Is a directory");
}

TEST_SUITE_END();
