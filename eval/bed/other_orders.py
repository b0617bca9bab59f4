"""Clean a shop's orders with pandas, join them to its customers and report the revenue."""

import json

import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
pd.DataFrame(
    {
        "Order ID": range(60),
        "Customer ID": rng.integers(1, 11, 60),
        "Price": [f"${p:,.2f}" for p in rng.uniform(5, 2000, 60)],
        "Quantity": rng.choice([1, 2, 3, np.nan], 60),
        "Product": rng.choice([" Desk", "lamp ", "Chair"], 60),
    }
).to_csv("orders.csv", index=False)
customers = pd.DataFrame(
    {
        "customer_id": range(1, 11),
        "city": ["Zürich", "Lyon", "Porto", "Graz", "Lyon"] * 2,
        "age": rng.integers(18, 80, 10),
    }
)
customers.to_csv("customers.csv", index=False, encoding="latin-1")

orders = pd.read_csv("orders.csv")
customers = pd.read_csv("customers.csv", encoding="latin-1")
orders.columns = orders.columns.str.lower().str.replace(" ", "_")
print(orders.shape, orders.isna().sum().sum())

orders = orders.drop_duplicates()
orders["price"] = orders["price"].str.replace("[$,]", "", regex=True).astype(float)
orders["quantity"] = orders["quantity"].fillna(1).astype(int)
orders["product"] = orders["product"].str.strip().str.title()
orders["revenue"] = orders["price"] * orders["quantity"]
orders = orders.drop("order_id", axis=1)

df = orders.merge(customers, on="customer_id", how="left")
df["age_group"] = pd.cut(df["age"], bins=[0, 30, 55, 100], labels=["young", "middle", "senior"])
large = df[(df["revenue"] > 500) & (df["quantity"] > 1)]
print(large.sort_values("revenue", ascending=False).head())
print(df[["price", "quantity", "age"]].corr())

by_city = df.groupby("city")["revenue"].agg(["sum", "mean"]).reset_index()
table = df.pivot_table(index="city", columns="product", values="revenue", aggfunc="sum")
total = pd.DataFrame([{"city": "All", "sum": df["revenue"].sum(), "mean": df["revenue"].mean()}])
by_city = pd.concat([by_city, total], ignore_index=True)
for _, row in by_city.iterrows():
    print(row["city"], round(row["sum"], 2))

with open("summary.json", "w") as f:
    json.dump({"items": int(df["quantity"].sum()), "cities": table.index.tolist()}, f)
