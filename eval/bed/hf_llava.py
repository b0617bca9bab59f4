import torch
import transformers as tf
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

torch.manual_seed(4)
captions = ["a red square", "a plain blue square on nothing at all"]
Image.new("RGB", (60, 45), "red").save("red.jpg")
Image.new("RGB", (50, 70), "blue").save("blue.jpg")

wl = Tokenizer(models.WordLevel(unk_token="<unk>"))
wl.pre_tokenizer = pre_tokenizers.Whitespace()
reserved = trainers.WordLevelTrainer(special_tokens=["<unk>", "<pad>", "</s>", "<image>"])
wl.train_from_iterator([*captions, "USER: describe this ASSISTANT:"], reserved)
text_side = tf.PreTrainedTokenizerFast(tokenizer_object=wl, pad_token="<pad>", eos_token="</s>")
text_side.model_input_names = ["input_ids", "attention_mask"]
processor = tf.LlavaProcessor(
    image_processor=tf.CLIPImageProcessor(size=32, crop_size=32),
    tokenizer=text_side,
    patch_size=8,
    vision_feature_select_strategy="default",
    num_additional_image_tokens=1,
)
small = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
layout = tf.LlavaConfig(
    vision_config=tf.CLIPVisionConfig(image_size=32, patch_size=8, num_hidden_layers=2, **small),
    text_config=tf.LlamaConfig(vocab_size=len(text_side), num_hidden_layers=1, **small),
    image_token_index=3,
)
vlm = tf.LlavaForConditionalGeneration(layout)
print("text width:", vlm.config.text_config.hidden_size)
PROMPT = "USER: <image> describe this ASSISTANT:"


def collate(samples):
    texts = [f"{PROMPT} {caption}" for _, caption in samples]
    pictures = [Image.open(path) for path, _ in samples]
    batch = processor(text=texts, images=pictures, padding=True, return_tensors="pt")
    labels = batch["input_ids"].clone()
    labels[labels == processor.tokenizer.pad_token_id] = -100
    batch["labels"] = labels
    return batch


samples = [("red.jpg", captions[0]), ("blue.jpg", captions[1])]
opt = torch.optim.AdamW(vlm.parameters(), lr=1e-4)
for batch in torch.utils.data.DataLoader(samples, batch_size=2, collate_fn=collate):
    vlm(**batch).loss.backward()
    opt.step()
    opt.zero_grad()

request = processor(text=PROMPT, images=Image.open("red.jpg"), return_tensors="pt")
answer = vlm.generate(**request, max_new_tokens=4)
print(processor.batch_decode(answer, skip_special_tokens=True)[0])
