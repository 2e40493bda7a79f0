#include "app/options.h"

#include "data/layout.h"
#include "gpu/target.h"

const CommandInfo commands[COMMAND_COUNT] = {
    {"run", "FILE [SHADER...] [-- ARGS]", "Open a scene or a model in a window, and follow every save"},
    {"render", "FILE [SHADER...] -o X.png [-- ARGS]", "Render to a PNG, with no display"},
    {"check", "FILE [SHADER...] [-- ARGS]", "Validate, read the VAOs back and draw offscreen"},
    {"bench", "FILE [SHADER...] [-- ARGS]", "Time frames, each ended by a one-pixel readback"},
    {"info", "MODEL", "List a model's meshes, layouts and ranges"},
    {"compare", "FILE --layout A --layout B", "Bytes, error, picture difference and draw time of each layout"},
    {"fit", "FILE", "Find the smallest layout within the error budgets"},
    {"export", "FILE -o DIR", "Write a C header, GLSL inputs and the packed bytes"},
    {"new", "DIR", "Write a starter scene with its shaders and editor set-up"},
};

enum {
    RUN = 1 << COMMAND_RUN,
    RENDER = 1 << COMMAND_RENDER,
    CHECK = 1 << COMMAND_CHECK,
    BENCH = 1 << COMMAND_BENCH,
    INFO = 1 << COMMAND_INFO,
    COMPARE = 1 << COMMAND_COMPARE,
    FIT = 1 << COMMAND_FIT,
    EXPORT = 1 << COMMAND_EXPORT,
    ALL = (1 << COMMAND_COUNT) - 1,
    SCENE = RUN | RENDER | CHECK | BENCH,
    LAB = COMPARE | FIT | EXPORT,
};

const Option option_table[] = {
    {"output", 'o', OPTION_TEXT, "PATH", RUN | RENDER | COMPARE | EXPORT, RENDER | EXPORT,
     .help = "Where to write; for render, %04d in the name writes every frame"},
    {"headless", .commands = RUN, .help = "Open no window; with -o, rewrite the picture after each reload"},
    {"inspector", .commands = RUN | RENDER, .help = "Start with the inspector open, and show it in the pictures"},
    {"size", 0, OPTION_SIZE, "WxH", SCENE | COMPARE, .help = "The picture's size (800x600)", 1, IMAGE_MAX_SIDE},
    {"samples", 0, OPTION_WHOLE, "N", SCENE | COMPARE, .help = "Multisampling (none)", 0, TARGET_MAX_SAMPLES},
    {"time", 0, OPTION_NUMBER, "T", SCENE, .help = "Where the clock starts, in seconds (0)", -1e9, 1e9},
    {"frames", 0, OPTION_WHOLE, "N", SCENE | COMPARE, .help = "How many frames; offscreen they are 1/60 s apart", 1,
     1e8},
    {"layout", 0, OPTION_LIST, "L", SCENE | COMPARE | EXPORT, .help = "Repack to this layout, in the short form"},
    {"alias", 0, OPTION_LIST, "THEIRS=OURS", SCENE,
     .help = "Feed a name in your shader from ours, as in aPos=position"},
    {"mesh", 0, OPTION_TEXT, "NAME", LAB, .help = "Take only this mesh"},
    {"max-error", 0, OPTION_LIST, "NAME=E", FIT, .help = "An attribute's error budget"},
    {"max-stride", 0, OPTION_WHOLE, "N", FIT, .help = "The most bytes that a vertex may take", 1, LAYOUT_MAX_STRIDE},
    {"drop", 0, OPTION_LIST, "NAME", FIT, .help = "Leave this attribute out"},
    {"views", 0, OPTION_WHOLE, "N", COMPARE, .help = "From how many sides to compare the pictures (6)", 1, 1000},
    {"prefix", 0, OPTION_TEXT, "NAME", EXPORT, .help = "What the names in the C header start with (mesh)"},
    {"force", .commands = EXPORT, .help = "Overwrite files"},
    {"golden", 0, OPTION_TEXT, "X.png", CHECK, .help = "Fail unless the picture matches this one, whose size it takes"},
    {"tolerance", 0, OPTION_WHOLE, "N", CHECK, .help = "Levels by which a pixel may differ from it (2)", 0, 255},
    {"max-pixels", 0, OPTION_WHOLE, "N", CHECK, .help = "How many pixels may differ by more (0)", 0, 1e9},
    {"json", .commands = CHECK | BENCH | INFO | LAB, .help = "Print JSON"},
    {"events", 0, OPTION_TEXT, "FILE", SCENE | LAB, .help = "Write each event as a line of JSON; - is standard output"},
    {"script-timeout", 0, OPTION_NUMBER, "S", SCENE, .help = "Stop a script after this many seconds; 0 never (10)", 0,
     1e6},
    {"script-memory", 0, OPTION_WHOLE, "MiB", SCENE | INFO | LAB, .help = "A script's memory limit; 0 none (4096)", 0,
     1e9},
    {"help", 'h', .commands = ALL, .help = "Show this help"},
    {"version", .commands = ALL, .help = "Show the version"},
    {0},
};
