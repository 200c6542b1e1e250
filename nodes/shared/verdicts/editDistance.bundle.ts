// The build replaces this file with one that holds the library.
import damerauLevenshtein from 'damerau-levenshtein';

export const editDistance = damerauLevenshtein;
