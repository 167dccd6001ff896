import type { ChatHistoryItem, LlamaModel, Token } from 'node-llama-cpp';
import { InputError } from '../../common/errors.ts';
import type { Prompt } from '../../lineage/call.ts';
import type { Library } from './library.ts';

/** Sets a prompt in the model's own chat template. Only the template can make special tokens, never the prompt. */
export function chatTokenizer({ JinjaTemplateChatWrapper }: Library, model: LlamaModel): (prompt: Prompt) => Token[] {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) throw new InputError(`${model.filename} has no chat template. Use an instruction-tuned model.`);
  const wrapper = new JinjaTemplateChatWrapper({ template, tokenizer: model.tokenizer, reasoning: false });
  return ({ system, text }) => {
    const chatHistory: ChatHistoryItem[] = [
      { type: 'user', text },
      { type: 'model', response: [] },
    ];
    if (system) chatHistory.unshift({ type: 'system', text: system });
    return wrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
  };
}
