"""Each operation's method, path and answer."""

from branchrank_client.generated import models
from branchrank_client.route import Route

rank = Route("POST", "/v1/rank", models.Ranking.from_dict)
create_graph = Route("POST", "/v1/graphs", models.Graph.from_dict)
list_graphs = Route("GET", "/v1/graphs", models.GraphPage.from_dict)
import_graph = Route("POST", "/v1/graphs/import", models.Graph.from_dict)
import_from_folder = Route("POST", "/v1/graphs/import/folder", models.Graph.from_dict)
get_graph = Route("GET", "/v1/graphs/{graph_id}", models.Graph.from_dict)
delete_graph = Route("DELETE", "/v1/graphs/{graph_id}", dict)
list_nodes = Route("GET", "/v1/graphs/{graph_id}/nodes", models.NodePage.from_dict)
query_graph = Route("POST", "/v1/graphs/{graph_id}/query", models.QueryAnswer.from_dict)
edit_graph = Route("POST", "/v1/graphs/{graph_id}/edits", models.Graph.from_dict)
create_job = Route("POST", "/v1/jobs", models.Job.from_dict)
list_jobs = Route("GET", "/v1/jobs", models.JobPage.from_dict)
get_job = Route("GET", "/v1/jobs/{job_id}", models.Job.from_dict)
delete_job = Route("DELETE", "/v1/jobs/{job_id}", dict)
get_trace = Route("GET", "/v1/jobs/{job_id}/trace", models.TracePage.from_dict)
get_events = Route("GET", "/v1/jobs/{job_id}/events", dict)
cancel_job = Route("POST", "/v1/jobs/{job_id}/cancel", models.Job.from_dict)
get_scores = Route("GET", "/v1/jobs/{job_id}/scores", models.ScorePage.from_dict)
get_scores_csv = Route("GET", "/v1/jobs/{job_id}/scores.csv", dict)
get_scores_parquet = Route("GET", "/v1/jobs/{job_id}/scores.parquet", dict)
get_scores_npy = Route("GET", "/v1/jobs/{job_id}/scores.npy", dict)
explain_score = Route("GET", "/v1/jobs/{job_id}/explain", models.Explanation.from_dict)
get_groups = Route("GET", "/v1/jobs/{job_id}/groups", models.GroupPage.from_dict)
get_losses = Route("GET", "/v1/jobs/{job_id}/losses", models.Losses.from_dict)
compare_jobs = Route("GET", "/v1/jobs/{job_id}/compare/{other_id}", models.Comparison.from_dict)
list_classes = Route("GET", "/v1/jobs/{job_id}/classes", models.ClassPage.from_dict)
list_class_states = Route(
    "GET", "/v1/jobs/{job_id}/classes/{index}", models.ClassStatePage.from_dict
)
get_health = Route("GET", "/healthz", models.Health.from_dict)
get_readiness = Route("GET", "/readyz", models.Health.from_dict)
get_metrics = Route("GET", "/metrics", dict)
