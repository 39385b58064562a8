// Prints the transcript that engines.py describes. cases.h calls CASE once for each export.
#include <inttypes.h>
#include <stdio.h>

#define PLAIN(luck, at) luck##_draw(&one)
#define BAG(luck, at) luck##_draw_index(&one)
#define GIVEN(luck, at) luck##_draw(&one INPUTS)
#define GIVEN_ITEMS(luck, at) luck##_draw_index(&one INPUTS)
#define FEATURED(luck, at) (at % 2 ? (int)luck##_draw(&one) : luck##_deal(&one))
#define DIALLED(luck, at, to) (at % 3 ? luck##_draw(&one) : luck##_draw_at(&one, to))
#define RATE(luck, at) DIALLED(luck, at, (at * 7 % 24000 - 2000) / 20000.0)
#define TARGET(luck, at) (at % 5 ? DIALLED(luck, at, at * 7 % 120 - 10) : luck##_deal(&one))

#define NO_ITEMS(luck)
#define TEXTS(luck) for (int at = 0; at < 40; at++) printf("<%s>", luck##_draw(&one));
#define NUMBERS(luck) for (int at = 0; at < 40; at++) printf("<%" PRId64 ">", luck##_draw(&one));

#define DRAWS(luck, LUCK, DRAW, count)                                                 \
    for (int at = 0; at < count; at++) printf("%d ", (int)DRAW(luck, at));             \
    luck##_save(&one, words);                                                          \
    for (int at = 0; at < LUCK##_SAVE_WORDS; at++) printf("%" PRIu32 " ", words[at]);  \
    printf("\n");

// Each save is its length and then its words. The first is sound.
#define CASE(Type, luck, LUCK, DRAW, ITEMS, ...) {                                     \
    static const uint32_t saves[] = {__VA_ARGS__};                                     \
    uint32_t words[LUCK##_SAVE_WORDS];                                                 \
    Type one = luck##_new(UINT64_MAX - 4, 76561197960287936u, "cr\303\255t \360\237\216\262"); \
    printf("%d\n", luck##_self_test());                                                \
    DRAWS(luck, LUCK, DRAW, 10000)                                                     \
    for (size_t at = 0; at < sizeof saves / sizeof *saves; at += saves[at] + 1) {      \
        printf("%d ", luck##_load(&one, saves + at + 1, saves[at]));                   \
    }                                                                                  \
    DRAWS(luck, LUCK, DRAW, 50)                                                        \
    ITEMS(luck)                                                                        \
    printf("\n");                                                                      \
}

#include "exports.h"

int main(void) {
#include "cases.h"
    return 0;
}
