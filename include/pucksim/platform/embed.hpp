#pragma once

/// Defines `name` as the text of the file at `path`, which is a literal. Use it outside any namespace.
#define PUCKSIM_EMBED(name, path)                                                               \
    asm(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ": .incbin \"" path \
        "\"\n.byte 0\n.popsection");                                                            \
    extern "C" [[gnu::visibility("hidden")]] const char name[]  // NOLINT(bugprone-macro-parentheses): a declarator.
