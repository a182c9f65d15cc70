// Prints the ten most frequent words of its standard input.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kSlots = 1 << 16, kLongestWord = 27, kShown = 10 };

struct Entry {
  char word[kLongestWord + 1];
  unsigned count;
};

static struct Entry table[kSlots];

static int read_word(char* word) {
  int c = getchar();
  while (c != EOF && !isalpha(c)) c = getchar();
  int length = 0;
  for (; isalpha(c); c = getchar())
    if (length < kLongestWord) word[length++] = (char)tolower(c);
  word[length] = '\0';
  return length;
}

static unsigned hash(const char* word) {
  unsigned value = 2166136261U;
  while (*word) value = (value ^ (unsigned char)*word++) * 16777619U;
  return value;
}

// The word's entry or a free one; NULL if the table is full.
static struct Entry* find(const char* word) {
  const unsigned first = hash(word);
  for (unsigned step = 0; step < kSlots; ++step) {
    struct Entry* entry = &table[(first + step) % kSlots];
    if (entry->count == 0 || strcmp(entry->word, word) == 0) return entry;
  }
  return NULL;
}

static int by_falling_count(const void* a, const void* b) {
  const unsigned left = ((const struct Entry*)a)->count;
  const unsigned right = ((const struct Entry*)b)->count;
  return (left < right) - (left > right);
}

int main(void) {
  char word[kLongestWord + 1] = "";
  while (read_word(word) > 0) {
    struct Entry* entry = find(word);
    if (entry == NULL) {
      fputs("too many different words\n", stderr);
      return 1;
    }
    if (entry->count++ == 0) memcpy(entry->word, word, sizeof word);
  }
  qsort(table, kSlots, sizeof *table, by_falling_count);
  for (int i = 0; i < kShown && table[i].count > 0; ++i) printf("%7u %s\n", table[i].count, table[i].word);
  return 0;
}
