"""What the functions of numpy, pandas, polars, scipy and Python do, by name.

A function that is not listed is judged by the shape of its result.
"""

import sys


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


REDUCTIONS = _names(
    "mean std var sum min max median quantile percentile ptp average amin amax norm prod mode sem skew kurt "
    "nanmean nanstd nanvar nansum nanmin nanmax nanmedian nanquantile nanpercentile median_abs_deviation "
    "trim_mean fsum fmean stdev pstdev variance pvariance quantiles agg aggregate idxmax idxmin "
    "argmax argmin iqr any all nan_max nan_min"
)
SUMMARIES = _names("describe value_counts cov histogram histogram_bin_edges bincount pivot_table Counter")
"""Never one value for each row, even if they happen to have that many."""
ASSOCIATIONS = _names(
    "corr corrwith corrcoef pearsonr spearmanr kendalltau f_classif f_regression r_regression chi2 ttest_ind "
    "mutual_info_classif mutual_info_regression correlation covariance"
)
SOLVERS = _names("lstsq solve inv pinv polyfit linregress linear_regression curve_fit nnls lsqr cho_solve")
PREDICTORS = _names("polyval poly1d Polynomial einsum inner tensordot matvec")
OPTIMISERS = _names("minimize fmin fmin_bfgs fmin_cg fmin_tnc fmin_l_bfgs_b least_squares leastsq")
DECOMPOSITIONS = _names("svd svds randomized_svd qr")
SELF_SCALING = _names(
    "zscore gzscore scale minmax_scale maxabs_scale robust_scale quantile_transform power_transform whiten"
)
SELF_LEARNING = SELF_SCALING | DECOMPOSITIONS | _names("qcut winsorize yeojohnson boxcox rank rankdata")
"""They learn from the very rows that they transform."""
SELECTIONS = _names(
    "sample shuffle permutation choice resample sort sort_values sort_index nlargest nsmallest top_k "
    "bottom_k filter remove query dropna drop_nulls drop_nans drop drop_duplicates unique take "
    "gather gather_every reindex merge join merge_asof join_asof flip flipud reverse roll delete "
    "compress get_group explode"
)
RANDOM_SPLITS = _names("train_test_split shuffle resample")
CUTS = _names("sample drop head tail take slice")
"""Those that may make one side of a split."""
EXTREMES = _names("min max minimum maximum fmin fmax")
RANKINGS = _names("sort_values nlargest nsmallest")
RESHAPES = _names("reshape ravel flatten")
TRAILING = _names("diff convolve sliding_window_view tail")
GAPS = _names("isna isnull notna notnull isnan isfinite isinf is_null is_not_null is_nan is_not_nan")
STRUCTURE = _names(
    "nunique n_unique count null_count nonzero flatnonzero argwhere duplicated memory_usage count_nonzero "
    "get_n_splits keys"
)
"""They describe a table, and nothing in it is scaled or filled by them."""
NONLINEAR = _names("where digitize cut qcut apply map select rank gt lt ge le eq ne between isin int bool")
BLANKS = _names("zeros ones empty eye identity zeros_like ones_like empty_like")
STACKS = _names("concatenate concat vstack hstack column_stack stack append")
ROW_ITERATORS = _names("iterrows itertuples iter_rows items iter tqdm")
DISTANCES = _names("cdist pairwise_distances euclidean_distances manhattan_distances cosine_similarity")
OPERATORS = {
    **dict.fromkeys(_names("add"), "Add"),
    **dict.fromkeys(_names("subtract sub"), "Sub"),
    **dict.fromkeys(_names("multiply mul outer"), "Mult"),
    **dict.fromkeys(_names("divide true_divide div truediv"), "Div"),
    **dict.fromkeys(_names("dot matmul"), "MatMult"),
    **dict.fromkeys(_names("equal eq"), "Eq"),
    **dict.fromkeys(_names("not_equal ne"), "NotEq"),
}
COMPARISONS = _names("crosstab corrcoef corr pearsonr spearmanr kendalltau isclose rmse mse meanabs")
REPORTS = _names("print pprint display format write dump dumps writerow info debug warning log_metric echo")

UNINFORMATIVE = _names("len range isinstance type hasattr id str repr open super delayed")
ONLOOKERS = _names(
    "matplotlib seaborn plotly altair bokeh shap rich tabulate mlflow wandb os posix posixpath time warnings"
)
"""Libraries that only look at data, if they get any."""
UNDERSTOOD = sys.stdlib_module_names | _names(
    "numpy pandas polars scipy sklearn statsmodels plumbfit joblib pyarrow tqdm imblearn"
)
