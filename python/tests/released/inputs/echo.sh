echo "$MISHEARD_ID" >> calls
grep "\"$MISHEARD_ID\"" stored.jsonl
