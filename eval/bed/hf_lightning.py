import lightning as L
import torch
import torch.nn.functional as F
from lightning.pytorch.callbacks import EarlyStopping
from peft import LoraConfig, get_peft_model
from torch.utils.data import DataLoader, TensorDataset
from transformers import RobertaConfig, RobertaForSequenceClassification

L.seed_everything(99)
token_ids = torch.randint(3, 120, (30, 18))
attention = torch.ones_like(token_ids)
relations = torch.arange(30) % 3
train_set = TensorDataset(token_ids[:20], attention[:20], relations[:20])
dev_set = TensorDataset(token_ids[20:], attention[20:], relations[20:])
spec = RobertaConfig(vocab_size=120, hidden_size=24, num_hidden_layers=1, intermediate_size=48)
spec.num_labels = 3
RobertaForSequenceClassification(spec).save_pretrained("roberta-toy")


class EntailmentModule(L.LightningModule):
    def __init__(self, model_name, lr):
        super().__init__()
        self.save_hyperparameters()
        encoder = RobertaForSequenceClassification.from_pretrained(model_name)
        adapters = LoraConfig(task_type="SEQ_CLS", r=2, target_modules=["query", "value"])
        self.encoder = get_peft_model(encoder, adapters)

    def forward(self, input_ids, attention_mask):
        return self.encoder(input_ids=input_ids, attention_mask=attention_mask).logits

    def training_step(self, batch, batch_idx):
        input_ids, attention_mask, y = batch
        loss = F.cross_entropy(self(input_ids, attention_mask), y)
        self.log("train_loss", loss)
        return loss

    def validation_step(self, batch, batch_idx):
        *inputs, gold = batch
        correct = self(*inputs).argmax(dim=1) == gold
        self.log("val_acc", correct.float().mean())

    def configure_optimizers(self):
        return torch.optim.AdamW(self.parameters(), lr=self.hparams.lr)


module = EntailmentModule("roberta-toy", lr=1e-3)
runner = L.Trainer(
    max_epochs=1,
    accelerator="cpu",
    callbacks=[EarlyStopping(monitor="val_acc", mode="max")],
    enable_progress_bar=False,
)
runner.fit(module, DataLoader(train_set, batch_size=5), DataLoader(dev_set, batch_size=5))
runner.save_checkpoint("nli.ckpt")

restored = EntailmentModule.load_from_checkpoint("nli.ckpt")
restored.eval()
print(restored(token_ids[:1], attention[:1]).softmax(-1))
