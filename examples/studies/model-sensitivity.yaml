# Experiment 3 of "Mutation Without Variation", with the seven configurations of its Table 7.
# To pick the four instructions as the paper does, add --instructions with the folder of prompt-sensitivity.
# To compare other models, give --model once for each.
command: chain
instructions: four-instructions.txt
start: medium
steps: 300
model:
  - label: Gemini 3.1 Flash Lite
    model: google:gemini-3.1-flash-lite-preview
    # The table names Gemini 3.1 Flash and gives no ID. This is the nearest Flash model that has one.
    fallback-model: &flash google:gemini-3-flash-preview
  - label: Gemini 3.1 Flash Lite, reasoning
    model: google:gemini-3.1-flash-lite-preview
    reasoning-effort: medium
    max-tokens: 8192
    fallback-model: { model: *flash, max-tokens: 8192 }
  - label: Claude Haiku 4.5
    model: anthropic:claude-haiku-4-5-20251001
    fallback-model: anthropic:claude-sonnet-4-20250514
  - label: Claude Sonnet 4
    model: anthropic:claude-sonnet-4-20250514
    fallback-model: anthropic:claude-sonnet-4-20250514
  - label: Claude Sonnet 4.5
    model: anthropic:claude-sonnet-4-5-20250929
    fallback-model: anthropic:claude-sonnet-4-5-20250929
  - label: GPT-5 Mini
    model: openai:gpt-5-mini-2025-08-07
    reasoning-effort: minimal
    max-tokens: 4096
    retries: 15
    fallback-model: { model: openai:gpt-5.1, temperature: 0.5, reasoning-effort: medium, max-tokens: 4096, retries: 15 }
  - label: GPT-5 Mini, reasoning
    model: openai:gpt-5-mini-2025-08-07
    reasoning-effort: medium
    max-tokens: 12000
    fallback-model: { model: openai:gpt-5.1, max-tokens: 12000 }
